import type { Random } from "../../numeric/random.ts";
import { dot, sum } from "../../numeric/vectors.ts";
import { type Denoised, denoise } from "./denoise.ts";
import { line, spline } from "./smoothers.ts";

/** Values in the order of x, scaled so that their noise has variance 1, or `variances`. */
export interface Sequence {
  x: Float64Array;
  values: Float64Array;
  variances?: Float64Array;
}

/** Denoises a sequence short enough for its transforms to be held whole. */
export function denoiseSequence({ x, values, variances }: Sequence, random: Random): Denoised {
  const span = x[x.length - 1] - x[0];
  const positions = x.map((point) => (span > 0 ? Math.min(1, Math.max(0, (point - x[0]) / span)) : 0));
  const precisions = variances?.map((variance) => 1 / variance) ?? new Float64Array(x.length).fill(1);
  const noisy = {
    values,
    variances,
    typicalVariance: variances ? dot(variances, variances) / sum(variances) : 1,
    trend: spline(positions, values, precisions),
    rivals: [line(positions, values, precisions)],
  };
  return denoise(noisy, random);
}
