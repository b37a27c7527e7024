/** Just enough of WebAssembly's binary format. Every value is an i32. */
import type { Operator } from './formula.ts';
import { HOOKS, type Hook, MEMORY_PAGES } from './layout.ts';

const OPERATORS: Record<Operator | '<= signed' | '!=' | '%', number> = {
  '==': 0x46,
  '!=': 0x47,
  '<': 0x49,
  '<= signed': 0x4c,
  '+': 0x6a,
  '-': 0x6b,
  '*': 0x6c,
  '%': 0x70,
  '&': 0x71,
  '|': 0x72,
  '^': 0x73,
  '<<': 0x74,
  '>>': 0x76,
};
const LOADS = { 1: 0x2d, 2: 0x2f, 4: 0x28 };
const STORES = { 1: 0x3a, 2: 0x3b, 4: 0x36 };
const SCOPES = { block: 0x02, loop: 0x03, if: 0x04 };
const I32 = 0x7f;
const NO_RESULT = 0x40;
const END = 0x0b;

export type Width = keyof typeof LOADS;

function unsigned(value: number, bytes: number[] = []): number[] {
  let rest = value;
  for (; rest >= 0x80; rest >>>= 7) bytes.push((rest & 0x7f) | 0x80);
  bytes.push(rest);
  return bytes;
}

/** The body of a function that takes one argument and returns one result. Scopes are known by name. */
export class Code {
  private readonly bytes: number[] = [];
  private readonly scopes: (string | number)[] = [];

  constant(value: number): this {
    this.bytes.push(0x41);
    let rest = value | 0;
    for (; rest < -64 || rest > 63; rest >>= 7) this.bytes.push((rest & 0x7f) | 0x80);
    this.bytes.push(rest & 0x7f);
    return this;
  }

  get(local: number): this {
    return this.instruction(0x20, local);
  }

  set(local: number): this {
    return this.instruction(0x21, local);
  }

  tee(local: number): this {
    return this.instruction(0x22, local);
  }

  apply(operator: keyof typeof OPERATORS): this {
    this.bytes.push(OPERATORS[operator]);
    return this;
  }

  isZero(): this {
    this.bytes.push(0x45);
    return this;
  }

  load(width: Width, offset: number): this {
    this.bytes.push(LOADS[width]);
    return this.instruction(0, offset);
  }

  store(width: Width, offset: number): this {
    this.bytes.push(STORES[width]);
    return this.instruction(0, offset);
  }

  call(hook: Hook): this {
    return this.instruction(0x10, HOOKS.indexOf(hook));
  }

  /** Calls a function of the imported table, which has the type of this one. */
  callFromTable(): this {
    this.bytes.push(0x11, 0, 0);
    return this;
  }

  open(kind: keyof typeof SCOPES, name: string | number = kind): this {
    this.bytes.push(SCOPES[kind], NO_RESULT);
    this.scopes.push(name);
    return this;
  }

  close(): this {
    this.bytes.push(END);
    this.scopes.pop();
    return this;
  }

  /** To the end of a block, or the start of a loop. */
  goTo(scope: string | number): this {
    return this.instruction(0x0c, this.depthOf(scope));
  }

  goToIf(scope: string | number): this {
    return this.instruction(0x0d, this.depthOf(scope));
  }

  /** An index past the end chooses the last. */
  goToOneOf(scopes: (string | number)[]): this {
    this.instruction(0x0e, scopes.length - 1);
    for (const scope of scopes) unsigned(this.depthOf(scope), this.bytes);
    return this;
  }

  /** A module that exports this function as `run`. */
  toModule(locals: number): Uint8Array<ArrayBuffer> {
    const sized = (bytes: number[]): number[] => unsigned(bytes.length).concat(bytes);
    const list = (...items: number[][]): number[] => [items.length].concat(...items);
    const name = (text: string): number[] => sized([...text].map((letter) => letter.charCodeAt(0)));
    const section = (id: number, ...items: number[][]): number[] => [id].concat(sized(list(...items)));
    const functionType = (parameters: number): number[] => [
      0x60,
      ...sized(Array(parameters).fill(I32)),
      1,
      I32,
    ];
    const imported = (field: string, ...what: number[]): number[] => [
      ...name('chip'),
      ...name(field),
      ...what,
    ];
    const functions = HOOKS.map((field) => imported(field, 0, 1));
    // The body is long, so it is copied just once, after a heading that gives its size.
    const declarations = list([...unsigned(locals), I32]);
    const bodyBytes = declarations.length + this.bytes.length + 1;
    const bodySize = unsigned(bodyBytes);
    const heading = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0].concat(
      section(1, functionType(1), functionType(4)),
      section(
        2,
        ...functions,
        imported('pages', 1, 0x70, 0, 0),
        imported('memory', 2, 1, MEMORY_PAGES, MEMORY_PAGES),
      ),
      section(3, [0]),
      section(7, [...name('run'), 0, functions.length]),
      [10, ...unsigned(1 + bodySize.length + bodyBytes), 1, ...bodySize, ...declarations],
    );
    const module = new Uint8Array(heading.length + this.bytes.length + 1).fill(END);
    module.set(heading);
    module.set(this.bytes, heading.length);
    return module;
  }

  private instruction(opcode: number, immediate: number): this {
    this.bytes.push(opcode);
    unsigned(immediate, this.bytes);
    return this;
  }

  private depthOf(scope: string | number): number {
    return this.scopes.length - 1 - this.scopes.lastIndexOf(scope);
  }
}
