import type { WaveletFamily } from "../../contract/families/wavelet.ts";
import { dot, mean } from "../../numeric/vectors.ts";
import { evaluate } from "./curve.ts";
import { FILTERS } from "./filters.ts";

/** The median of |Z| for a standard normal Z. */
const NORMAL_MEDIAN = 0.6745;
/** Values are scaled to a width of 1, so this is far above rounding error and far below any real noise. */
const LEAST_DEVIATION = 1e-11;
const PROFILE_WINDOWS = 32;
const MOST_PROFILED = 2 ** 15;

export interface NoiseLevel {
  /** σ, for the sequence as a whole. */
  deviation: number;
  /** Of each value, in units of σ², if the noise varies. */
  variances?: Float64Array;
}

export const quantile = (ascending: Float64Array, level: number): number =>
  ascending[Math.round(level * (ascending.length - 1))];

/** The sizes of the finest details, which are nearly all noise. A short sequence gets a short filter. */
function finestDetails(values: Float64Array): Float64Array {
  const { high } = FILTERS[values.length >= 32 ? "sym4" : values.length >= 5 ? "db2" : "haar"];
  const sizes = new Float64Array(Math.max(1, values.length - high.length + 1));
  for (let i = 0; i + high.length <= values.length; i++) {
    let detail = 0;
    for (let k = 0; k < high.length; k++) detail += high[k] * values[i + k];
    sizes[i] = Math.abs(detail);
  }
  return sizes;
}

/** The median resists the signal's own details. It misleads where many details vanish, as with counts or no noise. */
function deviationOf(sizes: Float64Array): number {
  const ascending = sizes.toSorted();
  const isRobust = sizes.length >= 12 && quantile(ascending, 0.1) > LEAST_DEVIATION;
  const deviation = isRobust ? quantile(ascending, 0.5) / NORMAL_MEDIAN : Math.sqrt(dot(sizes, sizes) / sizes.length);
  return Math.max(deviation, LEAST_DEVIATION);
}

/** σ within a sixteenth of the sequence on either side of evenly spaced points. */
function profileOf(sizes: Float64Array): Float64Array {
  const radius = Math.max(8, sizes.length / 16);
  return Float64Array.from({ length: PROFILE_WINDOWS + 1 }, (_, window) => {
    const centre = (window * sizes.length) / PROFILE_WINDOWS;
    return deviationOf(sizes.subarray(Math.max(0, centre - radius), centre + radius));
  });
}

export function noiseOf(values: Float64Array, mode: WaveletFamily["noise"] = "auto"): NoiseLevel {
  const sizes = finestDetails(values);
  const deviation = deviationOf(sizes);
  if (mode === "constant") return { deviation };
  const stride = Math.ceil(sizes.length / MOST_PROFILED);
  const sampled = sizes.filter((_, i) => i % stride === 0);
  const profile = profileOf(sampled);
  const ascending = profile.toSorted();
  // Even noise rarely spreads the quartiles this far, and treating it as varying would cost accuracy.
  const varies = quantile(ascending, 0.75) > Math.exp(12 / Math.sqrt(sampled.length)) * quantile(ascending, 0.25);
  if (mode === "auto" && !varies) return { deviation };
  const typical = mean(profile);
  const curve = {
    x: profile.map((_, window) => (window * (values.length - 1)) / PROFILE_WINDOWS),
    y: profile.map((local) => Math.max(local / typical, 0.01) ** 2),
  };
  const ranks = values.map((_, i) => i);
  return { deviation: typical, variances: evaluate(curve, "regression", ranks) };
}

/** Puts the five-point running median in place of each value more than 3σ from it. */
export function withoutOutliers(values: Float64Array, { deviation, variances }: NoiseLevel): Float64Array {
  const window = new Float64Array(Math.min(5, values.length));
  return values.map((value, i) => {
    const start = Math.min(Math.max(0, i - 2), values.length - window.length);
    for (let k = 0; k < window.length; k++) window[k] = values[start + k];
    const median = quantile(window.sort(), 0.5);
    return Math.abs(value - median) > 3 * deviation * Math.sqrt(variances?.[i] ?? 1) ? median : value;
  });
}
