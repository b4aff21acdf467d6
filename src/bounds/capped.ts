import { binomialUpper } from "./binomial.ts";

/**
 * Bounds without a declared range. The `setAside` most extreme of `draws` draws fix the cap, and the others are bounded at
 * `delta`. `widen` then allows for the mass beyond the cap, in units of the cap. Together they hold at twice `delta`.
 */
export interface Capping {
  delta: number;
  widen(bound: number): number;
}

export function capping(draws: number, setAside: number, delta: number): Capping {
  if (setAside === 0) return { delta, widen: (bound) => bound };
  const massOutside = binomialUpper(setAside - 1, draws, delta / 2);
  return { delta: delta / 2, widen: (bound) => bound + massOutside * (1 - bound) };
}

/** The t > 0 with (1 + t)·e^(−t) = δ. In the progressive bound it replaces ln(1/δ), and pays for the cap as well. */
export function cappedLogConfidence(delta: number): number {
  // The map contracts, and from above every iterate stays on the safe side.
  let t = 2 * Math.log(1 / delta) + 3;
  for (let step = 0; step < 200; step++) t = Math.log((1 + t) / delta);
  return t;
}
