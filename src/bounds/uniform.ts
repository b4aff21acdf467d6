import { sum, sumOfLogs } from "../numeric/vectors.ts";

/** The losses of several candidates on the same independent draws, none above 1. */
export interface LossColumns {
  count: number;
  draws: number;
  /** The losses of one candidate. The array may be overwritten by the next call. */
  column(candidate: number): Float64Array;
}

export const columnsOf = (losses: readonly Float64Array[]): LossColumns => ({
  count: losses.length,
  draws: losses[0].length,
  column: (candidate) => losses[candidate],
});

/** The constants c and their prior probabilities. They depend on the number of draws alone. */
export function ceilingsFor(draws: number): { ceiling: number; probability: number }[] {
  const ceilings = [1.03];
  for (let ceiling = 2; ceiling <= Math.sqrt(draws) / 4; ceiling *= 2) ceilings.push(ceiling);
  const total = sum(ceilings.map((ceiling) => 1 / ceiling));
  return ceilings.map((ceiling) => ({ ceiling, probability: 1 / ceiling / total }));
}

/** Bounds Σ w_j·risk(j) for all weights at once, so the weights may be chosen on these same draws. */
export function uniformUpper(
  losses: LossColumns,
  weights: ArrayLike<number>,
  prior: ArrayLike<number>,
  delta: number,
): number {
  const ceilings = ceilingsFor(losses.draws);
  const logGaps = new Float64Array(ceilings.length);
  let divergence = 0;
  for (let j = 0; j < losses.count; j++) {
    if (weights[j] === 0) continue;
    divergence += weights[j] * (Math.log(weights[j]) - Math.log(prior[j]));
    const column = losses.column(j);
    for (const [k, { ceiling }] of ceilings.entries())
      logGaps[k] += (weights[j] * sumOfLogs(ceiling, 1, column)) / losses.draws;
  }
  const bounds = ceilings.map(
    ({ ceiling, probability }, k) =>
      ceiling - Math.exp(logGaps[k] - (divergence - Math.log(delta * probability)) / losses.draws),
  );
  return Math.min(1, ...bounds);
}

/** Bounds the true mean of independent values that cannot exceed 1. */
export const meanUpper = (values: Float64Array, delta: number): number =>
  uniformUpper(columnsOf([values]), [1], [1], delta);
