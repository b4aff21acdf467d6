import { finiteClass } from "../../bounds/finite-class.ts";
import { type RademacherBounds, rademacherBounds } from "../../bounds/rademacher.ts";
import { columnsOf, meanUpper } from "../../bounds/uniform.ts";
import type { Random } from "../../numeric/random.ts";
import { clamp, gather, indices, mean, weightedSum } from "../../numeric/vectors.ts";
import type { Curve, CurveBlend } from "./curve.ts";
import { densityLossRange, type LossRange, lossesOf, type Rows, squaredLossRange } from "./losses.ts";

export const FOLDS = 5;
const NEVER_TESTED = -1;

export const pick = ({ x, y }: Rows, rows: Int32Array): Rows => ({ x: gather(x, rows), y: y && gather(y, rows) });

export const candidatesOf = ({ knots, heights }: Pick<CurveBlend, "knots" | "heights">): Curve[] =>
  heights.map((y) => ({ x: knots, y }));

export const blendOf = ({ knots, heights, weights }: Pick<CurveBlend, "knots" | "heights" | "weights">): Curve => ({
  x: knots,
  y: weightedSum(heights, weights),
});

/** A row with the smallest y and one with the largest, each uniformly among its ties. y is not constant. */
export function extremeRows(y: Float64Array, fileOrder: Int32Array, random: Random): number[] {
  const order = random.shuffle(fileOrder.slice());
  let [lowest, highest] = [order[0], order[0]];
  for (const row of order) {
    if (y[row] < y[lowest]) lowest = row;
    if (y[row] > y[highest]) highest = row;
  }
  return [lowest, highest];
}

/** Deals the rows into folds at random. Those `setAside` train every fit and test none. */
export function dealFolds(
  rows: Rows,
  fileOrder: Int32Array,
  setAside: readonly number[],
  random: Random,
): { training: Rows; tested: Rows }[] {
  const all = indices(rows.x.length);
  const foldOf = new Int8Array(all.length).fill(NEVER_TESTED);
  const dealt = random.shuffle(fileOrder.filter((row) => !setAside.includes(row)));
  for (let i = 0; i < dealt.length; i++) foldOf[dealt[i]] = i % FOLDS;
  const where = (keep: (fold: number) => boolean): Rows =>
    pick(
      rows,
      all.filter((row) => keep(foldOf[row])),
    );
  return Array.from({ length: FOLDS }, (_, k) => ({
    training: where((fold) => fold !== k),
    tested: where((fold) => fold === k),
  }));
}

/** What one fold's rows say of a fit that did not see them. The bounds are on the scale on which `range` is [0, 1]. */
export interface FoldTest {
  losses: Float64Array;
  range: LossRange;
  upper: number;
  rademacher: RademacherBounds;
}

export interface FoldTerms {
  /** For regression: limits on every tested y. */
  range?: readonly [number, number];
  delta: number;
  signVectors: number;
}

export function testFold(fit: CurveBlend, tested: Rows, terms: FoldTerms, random: Random): FoldTest {
  const [blend, candidates] = [blendOf(fit), candidatesOf(fit)];
  // A blend's ∫f² can be under all of its candidates', so it is counted too.
  const range = terms.range ? squaredLossRange(candidates, terms.range) : densityLossRange([blend, ...candidates]);
  const inUnits = (losses: Float64Array): Float64Array =>
    losses.map((loss) => clamp((loss - range.least) / range.width, 0, 1));
  const losses = lossesOf(blend, tested);
  const columns = candidates.map((candidate) => inUnits(lossesOf(candidate, tested)));
  const risks = columns.map(mean);
  const local = finiteClass(columnsOf(columns), risks, terms.signVectors, random);
  return {
    losses,
    range,
    upper: meanUpper(inUnits(losses), terms.delta),
    rademacher: rademacherBounds(local, risks, fit.weights, terms.delta),
  };
}
