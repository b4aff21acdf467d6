import { type Cells, TERMS } from "./cells.ts";

/** Numbers kept per piece. */
export const BASIS_SIZE = 12;
/** Where they start: the six entries of L by column, a gain per term, and the two Occam factors. */
export const [GAINS, LEVEL_OCCAM, TERM_OCCAM] = [6, 10, 11];

/** The prior variance of a piece's slope, bend and twist, as a share of that of its level. */
const TERM_SHARE = 0.1;
const POWERS = 2 * TERMS - 1;

/** Numbers the piece that covers cells first … last. Those that end together are adjacent. */
export const pieceAt = (first: number, last: number): number => (last * (last + 1)) / 2 + first;

/** 0 for a term that the piece has too few distinct positions to tell from the lower ones. */
const inverseOf = (pivot: number, scale: number): number => (pivot > 1e-9 * scale + 1e-200 ? 1 / pivot : 0);

/**
 * Orthogonalises 1, t, t², t³ on every piece, by factoring their Gram matrix as L·D·Lᵀ. Each orthogonal term has a normal
 * prior, whose mean square over the piece is `power` for the level. A gain turns the data's inner product with a term
 * into its posterior mean. An Occam factor is what having the term costs in marginal likelihood.
 */
export function pieceBases(cells: Cells, precisions: Float64Array, power: number): Float64Array {
  const moments = cells.moments(precisions, POWERS);
  const bases = new Float64Array(BASIS_SIZE * pieceAt(0, cells.count));
  const grown = Array.from({ length: cells.count }, () => new Array<number>(POWERS).fill(0));
  for (let last = 0; last < cells.count; last++) {
    const [m0, m1, m2, m3, m4, m5, m6] = moments.subarray(POWERS * last, POWERS * last + POWERS);
    for (let first = 0; first <= last; first++) {
      // The binomial theorem moves the cell's moments by h, to the piece's origin.
      const h = cells.origins[last] - cells.origins[first];
      const sums = grown[first];
      sums[0] += m0;
      sums[1] += m1 + h * m0;
      sums[2] += m2 + h * (2 * m1 + h * m0);
      sums[3] += m3 + h * (3 * m2 + h * (3 * m1 + h * m0));
      sums[4] += m4 + h * (4 * m3 + h * (6 * m2 + h * (4 * m1 + h * m0)));
      sums[5] += m5 + h * (5 * m4 + h * (10 * m3 + h * (10 * m2 + h * (5 * m1 + h * m0))));
      sums[6] += m6 + h * (6 * m5 + h * (15 * m4 + h * (20 * m3 + h * (15 * m2 + h * (6 * m1 + h * m0)))));

      const l10 = sums[1] / sums[0];
      const l20 = sums[2] / sums[0];
      const l30 = sums[3] / sums[0];
      const pivot1 = sums[2] - l10 * sums[1];
      const inverse1 = inverseOf(pivot1, sums[2]);
      const l21 = (sums[3] - l20 * sums[1]) * inverse1;
      const l31 = (sums[4] - l30 * sums[1]) * inverse1;
      const pivot2 = sums[4] - l20 * sums[2] - l21 * l21 * pivot1;
      const inverse2 = inverse1 && inverseOf(pivot2, sums[4]);
      const l32 = (sums[5] - l30 * sums[2] - l31 * l21 * pivot1) * inverse2;
      const inverse3 =
        inverse2 && inverseOf(sums[6] - l30 * sums[3] - l31 * l31 * pivot1 - l32 * l32 * pivot2, sums[6]);

      const levelRatio = sums[0] * power;
      const termRatio = levelRatio * TERM_SHARE;
      const kept = termRatio / (1 + termRatio);
      const at = BASIS_SIZE * pieceAt(first, last);
      bases[at] = l10;
      bases[at + 1] = l20;
      bases[at + 2] = l30;
      bases[at + 3] = l21;
      bases[at + 4] = l31;
      bases[at + 5] = l32;
      bases[at + GAINS] = power / (1 + levelRatio);
      bases[at + GAINS + 1] = inverse1 * kept;
      bases[at + GAINS + 2] = inverse2 * kept;
      bases[at + GAINS + 3] = inverse3 * kept;
      bases[at + LEVEL_OCCAM] = 1 / Math.sqrt(1 + levelRatio);
      bases[at + TERM_OCCAM] = 1 / Math.sqrt(1 + termRatio);
    }
  }
  return bases;
}
