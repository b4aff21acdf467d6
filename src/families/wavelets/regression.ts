import type { WaveletFamily } from "../../contract/families/wavelet.ts";
import type { Random } from "../../numeric/random.ts";
import { argMax, argMin, clamp, gather, mean } from "../../numeric/vectors.ts";
import { type CurveBlend, distinct, thin } from "./curve.ts";
import { denoiseAnyLength } from "./long-sequence.ts";
import { noiseOf, withoutOutliers } from "./noise.ts";
import { weightedSum } from "./probes.ts";
import type { Sequence } from "./sequence.ts";

/** A knot is dropped if that moves the curve by less than this share of its standard error. */
export const THINNING = 0.15;

export interface RegressionOptions extends Pick<WaveletFamily, "noise" | "outliers"> {
  /** Curves are clipped to this. */
  range?: readonly [number, number];
}

/** Rows as a sequence with noise of variance 1, and the way back from a fit of it to the heights of a curve. */
export interface Standardised extends Sequence {
  /** σ, in the units of y. */
  deviation: number;
  /** The distinct x. */
  knots: Float64Array;
  heightsOf(fit: Float64Array): Float64Array;
}

function meansAtTies(x: Float64Array, values: Float64Array, distinctCount: number): Float64Array {
  const means = new Float64Array(distinctCount);
  for (let knot = 0, row = 0; knot < distinctCount; knot++) {
    const first = row;
    while (row < x.length && x[row] === x[first]) means[knot] += values[row++];
    means[knot] /= row - first;
  }
  return means;
}

/** `x` is ascending, with ties in random order. */
export function standardise(x: Float64Array, y: Float64Array, options: RegressionOptions): Standardised {
  const least = y[argMin(y)];
  const width = y[argMax(y)] - least;
  const scaled = y.map((value) => (width > 0 ? (value - least) / width : 0));
  const noise = noiseOf(scaled, options.noise);
  const kept = options.outliers === "replace" ? withoutOutliers(scaled, noise) : scaled;
  const level = mean(kept);
  const [centre, deviation] = [least + width * level, width * noise.deviation];
  const [low, high] = options.range ?? [-Infinity, Infinity];
  const knots = distinct(x);
  return {
    x,
    values: kept.map((value) => (value - level) / noise.deviation),
    variances: noise.variances,
    deviation,
    knots,
    heightsOf(fit: Float64Array): Float64Array {
      const heights = meansAtTies(x, fit, knots.length);
      for (let i = 0; i < heights.length; i++) heights[i] = clamp(centre + deviation * heights[i], low, high);
      return heights;
    },
  };
}

export interface RegressionFit extends CurveBlend {
  noiseVaries: boolean;
}

/** The finished candidates of the adaptive recipe, from these rows alone. */
export function fitRegression(
  x: Float64Array,
  y: Float64Array,
  options: RegressionOptions,
  random: Random,
): RegressionFit {
  const sequence = standardise(x, y, options);
  const { names, fits, weights, freedom } = denoiseAnyLength(sequence, random);
  const { knots, deviation, variances } = sequence;
  const heights = fits.map(sequence.heightsOf);
  const tolerance = THINNING * deviation * Math.sqrt(Math.max(1, freedom) / x.length);
  const local = variances && meansAtTies(x, variances, knots.length);
  const kept = thin({ x: knots, y: weightedSum(heights, weights) }, (knot) =>
    local ? tolerance * Math.sqrt(Math.min(1, local[knot])) : tolerance,
  );
  return {
    knots: gather(knots, kept),
    names,
    heights: heights.map((height) => gather(height, kept)),
    weights,
    optimism: (2 * Math.max(0, freedom) * deviation ** 2) / x.length,
    noiseVaries: variances !== undefined,
  };
}
