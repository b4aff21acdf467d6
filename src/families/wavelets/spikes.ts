import { clamp, dot, quantile } from "../../numeric/vectors.ts";
import type { NoiseLevel } from "./noise.ts";
import { positionsOf, spline } from "./smoothers.ts";

/** In units of σ: how far a spike stands clear of its four nearest neighbours. */
const SPIKE_HEIGHT = 3;
/** In units of σ: how far from the running median a trimmed value may lie. */
const TRIM = 2;
/** Normal noise makes spikes in about this share of the rows. */
const NORMAL_SPIKE_RATE = 0.001;

const deviationAt = ({ deviation, variances }: NoiseLevel, row: number): number =>
  variances ? deviation * Math.sqrt(variances[row]) : deviation;

/** Whether there are more spikes than normal noise makes, without the raised shoulders that real peaks have. */
export function hasHeavyTails(values: Float64Array, noise: NoiseLevel): boolean {
  const shoulders: number[] = [];
  let previous = -Infinity;
  for (let i = 3; i < values.length - 3; i++) {
    const deviation = deviationAt(noise, i);
    const above = values[i] - Math.max(values[i - 2], values[i - 1], values[i + 1], values[i + 2]);
    const below = Math.min(values[i - 2], values[i - 1], values[i + 1], values[i + 2]) - values[i];
    if (Math.max(above, below) <= SPIKE_HEIGHT * deviation) continue;
    // Spikes that come in a burst are a fast oscillation.
    const isAlone = i - previous >= 16;
    previous = i;
    if (!isAlone) continue;
    const rise = (values[i - 1] + values[i + 1] - values[i - 3] - values[i + 3]) / 2;
    shoulders.push((Math.sign(above) * rise) / deviation);
  }
  const expected = NORMAL_SPIKE_RATE * values.length;
  if (shoulders.length < 2 * expected + 2 * Math.sqrt(expected) + 1) return false;
  return quantile(Float64Array.from(shoulders).sort(), 0.5) < 0.8;
}

/** Applies `mend` to each value's distance from the five-point running median, in units of σ. */
function mended(values: Float64Array, noise: NoiseLevel, mend: (distance: number) => number): Float64Array {
  const window = new Float64Array(Math.min(5, values.length));
  return values.map((value, i) => {
    const start = clamp(i - 2, 0, values.length - window.length);
    for (let k = 0; k < window.length; k++) window[k] = values[start + k];
    const [median, deviation] = [quantile(window.sort(), 0.5), deviationAt(noise, i)];
    return median + deviation * mend((value - median) / deviation);
  });
}

export const withSpikesReplaced = (values: Float64Array, noise: NoiseLevel): Float64Array =>
  mended(values, noise, (distance) => (Math.abs(distance) > SPIKE_HEIGHT ? 0 : distance));

/** Trims the spikes, and adds back a smooth fit of what was trimmed, so that the curve is still the mean of y. */
export function withSpikesSpread(x: Float64Array, values: Float64Array, noise: NoiseLevel): Float64Array {
  const trimmed = mended(values, noise, (distance) => clamp(distance, -TRIM, TRIM));
  const excess = values.map((value, i) => value - trimmed[i]);
  // What was trimmed is far from normal, so its variance is doubled to keep the spline from chasing it.
  const precision = excess.length / (2 * dot(excess, excess) + Number.EPSILON);
  const { fit } = spline(
    positionsOf(x),
    excess,
    excess.map(() => precision),
  );
  return trimmed.map((value, i) => value + fit[i]);
}
