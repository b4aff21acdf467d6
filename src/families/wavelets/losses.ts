import { argMax, argMin, dot } from "../../numeric/vectors.ts";
import { type Curve, evaluate, hatIntegrals } from "./curve.ts";

export interface Rows {
  x: Float64Array;
  /** Absent for a density. */
  y?: Float64Array;
}

const squareIntegral = (curve: Curve): number => dot(hatIntegrals(curve), curve.y);

/** Per row, the squared error; or for a density ∫f² − 2·f(x). */
export function lossesOf(curve: Curve, { x, y }: Rows): Float64Array {
  const losses = evaluate(curve, y ? "regression" : "density", x);
  const square = y ? 0 : squareIntegral(curve);
  for (let i = 0; i < x.length; i++) losses[i] = y ? (losses[i] - y[i]) ** 2 : square - 2 * losses[i];
  return losses;
}

/** Every loss, at any x, lies between `least` and `least + width`. */
export interface LossRange {
  least: number;
  width: number;
}

/** A curve that keeps away from one end of the range of y cannot err by its whole width. */
export function squaredLossRange(curves: readonly Curve[], [low, high]: readonly [number, number]): LossRange {
  const farthest = Math.max(...curves.flatMap(({ y }) => [y[argMax(y)] - low, high - y[argMin(y)]]));
  return { least: 0, width: farthest ** 2 };
}

export function densityLossRange(densities: readonly Curve[]): LossRange {
  const squares = densities.map(squareIntegral);
  const least = Math.min(...densities.map(({ y }, k) => squares[k] - 2 * y[argMax(y)]));
  return { least, width: Math.max(...squares) - least };
}
