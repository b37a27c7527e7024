import type { Solver } from './solver.ts';
import type { CodeSpace } from './space.ts';

/** A position at which the firmware must be told what to guess. */
export interface TreeNode {
  /** How many guesses come before it. */
  depth: number;
  /** The reply that leads to it from the node above. */
  reply: number;
  guess: number;
}

export interface Tree {
  /** Each node before those below it. Where none is stored, the lowest code that fits is as good as any guess. */
  nodes: TreeNode[];
  total: number;
}

export function buildTree(space: CodeSpace, solver: Solver, opener: number, turns: number): Tree {
  const nodes: TreeNode[] = [];

  const totalByLowest = (codes: number[], turnsLeft: number): number =>
    turnsLeft === 0
      ? Number.POSITIVE_INFINITY
      : [...space.split(codes, codes[0]).values()].reduce(
          (sum, part) => sum + totalByLowest(part, turnsLeft - 1),
          codes.length,
        );

  const store = (codes: number[], node: TreeNode): number => {
    nodes.push(node);
    const depth = node.depth + 1;
    let total = codes.length;
    for (const [reply, part] of [...space.split(codes, node.guess)].sort(([a], [b]) => a - b)) {
      const plan = solver.solve(part, turns - depth);
      if (!plan) throw new Error(`No plan breaks every code in ${turns} guesses.`);
      const lowest = totalByLowest(part, turns - depth);
      total += lowest <= plan.total ? lowest : store(part, { depth, reply, guess: plan.guess });
    }
    return total;
  };

  const total = store([...Array(space.size).keys()], { depth: 0, reply: 0, guess: opener });
  return { nodes, total };
}
