/** Coefficients of a cubic. */
export const TERMS = 4;

/** Runs of rows between possible breaks. Powers are taken about a cell's first position, which keeps short ones exact. */
export class Cells {
  readonly count: number;
  /** The first position of each. */
  readonly origins: Float64Array;
  private readonly positions: Float64Array;
  private readonly edges: readonly number[];

  /** `edges` holds the first row of each cell, and then the number of rows. */
  constructor(positions: Float64Array, edges: readonly number[]) {
    this.positions = positions;
    this.edges = edges;
    this.count = edges.length - 1;
    this.origins = Float64Array.from(edges.slice(0, -1), (row) => positions[row]);
  }

  /** Per cell, Σ value·offset^k for each k under `powers`. */
  moments(values: Float64Array, powers: number): Float64Array {
    const { positions, edges, origins } = this;
    const moments = new Float64Array(powers * this.count);
    for (let cell = 0; cell < this.count; cell++) {
      for (let row = edges[cell]; row < edges[cell + 1]; row++) {
        const offset = positions[row] - origins[cell];
        for (let k = 0, term = values[row]; k < powers; k++, term *= offset) moments[powers * cell + k] += term;
      }
    }
    return moments;
  }

  /** The values at the rows of one cubic per cell. */
  evaluate(cubics: Float64Array): Float64Array {
    const { positions, edges, origins } = this;
    const values = new Float64Array(positions.length);
    for (let cell = 0, at = 0; cell < this.count; cell++, at += TERMS) {
      for (let row = edges[cell]; row < edges[cell + 1]; row++) {
        const offset = positions[row] - origins[cell];
        values[row] = cubics[at] + offset * (cubics[at + 1] + offset * (cubics[at + 2] + offset * cubics[at + 3]));
      }
    }
    return values;
  }
}
