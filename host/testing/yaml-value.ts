import { closest, distance } from 'fastest-levenshtein';
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { type InputError, lineError } from '../errors.ts';

interface Source {
  path: string;
  document: Document;
  lines: LineCounter;
}

/** A value in a YAML file, which knows its line. Every scalar is text, so `0012` and `no` stay as they were typed. */
export class YamlValue {
  private constructor(
    private readonly source: Source,
    private readonly node: unknown,
    readonly line: number,
  ) {}

  static parse(text: string, path: string): YamlValue {
    const lines = new LineCounter();
    const document = parseDocument(text, { schema: 'failsafe', lineCounter: lines, prettyErrors: false });
    const [error] = document.errors;
    if (error)
      throw lineError(path, lines.linePos(error.pos[0]).line, `this is not valid YAML: ${error.message}.`);
    return new YamlValue({ path, document, lines }, document.contents, 1);
  }

  get isText(): boolean {
    return isScalar(this.node) || this.node === null;
  }

  get isList(): boolean {
    return isSeq(this.node);
  }

  error(problem: string): InputError {
    return lineError(this.source.path, this.line, problem);
  }

  text(what: string): string {
    if (!this.isText) throw this.error(`${what} must be text. Put it in quotes.`);
    return isScalar(this.node) ? String(this.node.value ?? '') : '';
  }

  list(what: string): YamlValue[] {
    if (!isSeq(this.node)) throw this.error(`${what} must be a list, with a dash before each item.`);
    return this.node.items.map((item) => this.child(item, item));
  }

  /** The members of a mapping, by their keys in lower case. Any key but those `known` is refused. */
  members(what: string, known: string[], unknown = 'key'): Map<string, YamlValue> {
    if (!isMap(this.node))
      throw this.error(`${what} must be made of "key: value" pairs, such as "${known[0]}: ...".`);
    const members = new Map<string, YamlValue>();
    for (const pair of this.node.items) {
      const key = this.child(pair.key, pair.key).text('a key').trim().toLowerCase();
      const value = this.child(pair.value, pair.key);
      if (!known.includes(key)) throw value.error(`unknown ${unknown} "${key}". ${suggest(key, known)}`);
      if (members.has(key)) throw value.error(`"${key}" is given twice.`);
      members.set(key, value);
    }
    return members;
  }

  private child(node: unknown, positioned: unknown): YamlValue {
    const { source } = this;
    const offset = isNode(positioned) ? positioned.range?.[0] : undefined;
    const line = offset === undefined ? this.line : source.lines.linePos(offset).line;
    return new YamlValue(source, isAlias(node) ? node.resolve(source.document) : node, line);
  }
}

function suggest(typed: string, known: string[]): string {
  const nearest = closest(typed, known);
  return distance(typed, nearest) <= 3 ? `Did you mean "${nearest}"?` : `Use one of: ${known.join(', ')}.`;
}
