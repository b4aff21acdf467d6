import { quantile } from "../../numeric/vectors.ts";

/** Values this close, relative to their size, are one number computed in two ways. */
const FUZZ = 1e-14;

/** The distinct values that occur at least `least` times, and how often. */
function tally(ascending: Float64Array, least: number): { values: number[]; counts: number[] } {
  const [values, counts]: number[][] = [[], []];
  for (let start = 0, end = 1; start < ascending.length; start = end++) {
    while (ascending[end] - ascending[start] <= FUZZ * Math.abs(ascending[start])) end++;
    if (end - start < least) continue;
    values.push(ascending[start]);
    counts.push(end - start);
  }
  return { values, counts };
}

const nearestGaps = (values: number[]): number[] =>
  values.map((value, i) => Math.min(value - (values[i - 1] ?? -Infinity), (values[i + 1] ?? Infinity) - value));

/**
 * The unit to which values seem rounded. Where most rows are repeats, it is the typical row's distance to the next
 * repeated value, so that a few finer values do not hide it. Otherwise it is the smallest gap.
 */
export function roundingUnit(ascending: Float64Array): number {
  const { values, counts } = tally(ascending, 2);
  const gaps = Float64Array.from(nearestGaps(values).flatMap((gap, i) => new Array<number>(counts[i]).fill(gap)));
  const unit =
    values.length >= 3 && gaps.length > ascending.length / 2
      ? quantile(gaps.sort(), 0.5)
      : nearestGaps(tally(ascending, 1).values).reduce((least, gap) => Math.min(least, gap));
  // The floors keep the bins distinct as floats, and the density finite.
  return Math.max(unit === Infinity ? 1 : unit, FUZZ * Math.abs(quantile(ascending, 0.5)), 1e-120);
}
