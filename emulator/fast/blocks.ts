/** Cuts a page's instructions into blocks. A block has one way in, and may branch out anywhere. */
import type { Instruction } from './steps.ts';

/** After an interrupt, the interpreter runs the rest of the block that it came in. So blocks are short. */
const BLOCK_INSTRUCTIONS = 24;

export function endsBlock({ steps }: Instruction): boolean {
  return steps.some(({ kind }) => kind === 'jump' || kind === 'read-io' || kind === 'write-io');
}

/** In order of address. `isEntry` marks where control is known to arrive from elsewhere. */
export function findBlocks(
  instructions: Map<number, Instruction>,
  isEntry: (pc: number) => boolean,
): Instruction[][] {
  const targets = new Set<number>();
  for (const { steps } of instructions.values()) {
    for (const step of steps) {
      if ((step.kind === 'branch' || step.kind === 'jump') && typeof step.to === 'number')
        targets.add(step.to);
    }
  }

  const blocks: Instruction[][] = [];
  let block: Instruction[] = [];
  for (const [pc, instruction] of instructions) {
    const last = block.at(-1);
    const continues = last?.next === pc && !endsBlock(last) && block.length < BLOCK_INSTRUCTIONS;
    if (!continues || targets.has(pc) || isEntry(pc)) {
      block = [];
      blocks.push(block);
    }
    block.push(instruction);
  }
  return blocks;
}
