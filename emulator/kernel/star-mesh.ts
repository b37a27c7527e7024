/** Solves for the voltages in a network of resistors. */

/** An unknown voltage: `siemens` × volts = `amps` + the sum, over `neighbours`, of siemens × their volts. */
export interface Unknown {
  /** To known voltages only. */
  siemens: number;
  amps: number;
  neighbours: Map<Unknown, number>;
  volts: number;
}

const totalSiemens = ({ siemens, neighbours }: Unknown): number =>
  [...neighbours.values()].reduce((sum, each) => sum + each, siemens);

/**
 * Takes the unknowns out one by one, by the star-mesh transform, and then puts them back with their voltages.
 * They were found breadth first, so going backwards takes a ladder or a tree from its tips, in linear time.
 */
export function eliminate(unknowns: Unknown[]): void {
  for (const gone of unknowns.toReversed()) {
    const total = totalSiemens(gone);
    for (const [neighbour, siemens] of gone.neighbours) {
      const share = siemens / total;
      neighbour.neighbours.delete(gone);
      neighbour.siemens += share * gone.siemens;
      neighbour.amps += share * gone.amps;
      for (const [other, toOther] of gone.neighbours) {
        if (other !== neighbour)
          neighbour.neighbours.set(other, (neighbour.neighbours.get(other) ?? 0) + share * toOther);
      }
    }
  }
  for (const unknown of unknowns) {
    let { amps } = unknown;
    for (const [neighbour, siemens] of unknown.neighbours) amps += siemens * neighbour.volts;
    unknown.volts = amps / totalSiemens(unknown);
  }
}
