import type { Random } from "../../numeric/random.ts";
import { gather, sum } from "../../numeric/vectors.ts";
import { type CurveBlend, thin } from "./curve.ts";
import { denoise } from "./denoise.ts";
import { type Domain, histogramOf, normalised } from "./histogram.ts";
import { weightedSum } from "./probes.ts";
import { logSpline } from "./smoothers.ts";

/** The count of the bin that a typical row falls in, smoothed over five bins. */
function typicalCount(counts: Float64Array): number {
  let total = 0;
  for (let bin = 0; bin < counts.length; bin++) {
    if (counts[bin] > 0) total += (counts[bin] * sum(counts.subarray(Math.max(0, bin - 2), bin + 3))) / 5;
  }
  return total / sum(counts);
}

/** A share of each height, which spares the tails, and a far smaller one of the greatest. */
export function densityKnots(knots: Float64Array, heights: Float64Array, rows: number): number[] {
  const share = 0.1 / Math.sqrt(rows);
  const span = knots[knots.length - 1] - knots[0];
  const level = normalised({ x: knots, y: heights });
  return thin({ x: knots, y: level }, (knot) => share * (level[knot] + 0.1 / span));
}

/** The finished candidates of the adaptive recipe, from these ascending values alone. */
export function fitDensity(x: Float64Array, domain: Domain, random: Random): CurveBlend {
  const { counts, knots, binWidth, heightsOf } = histogramOf(x, domain, random);
  const noisy = {
    values: counts,
    variances: counts,
    varianceFloor: 0.5,
    typicalVariance: typicalCount(counts),
    trend: logSpline(counts),
    rivals: [],
  };
  const { names, fits, weights, freedom } = denoise(noisy, random);
  const heights = fits.map(heightsOf);
  const kept = densityKnots(knots, weightedSum(heights, weights), x.length);
  const thinned = gather(knots, kept);
  return {
    knots: thinned,
    names,
    heights: heights.map((height) => normalised({ x: thinned, y: gather(height, kept) })),
    weights,
    optimism: (2 * Math.max(0, freedom)) / x.length ** 2 / binWidth,
  };
}
