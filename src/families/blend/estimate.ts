import { standardDeviation } from "../../numeric/vectors.ts";
import type { Trial } from "./fit.ts";

export interface Estimate {
  value: number;
  standardError: number;
}

/** The mean loss over the trials, less a candidate's losses on the same draws if given. Approximate, in units of the cap. */
export type Estimator = (less?: Float64Array) => Estimate | undefined;

export function estimatorOf(trials: readonly Trial[], draws: number): Estimator {
  const [totals, shares] = [new Float64Array(draws), new Float64Array(draws)];
  for (const { span, losses, share } of trials) {
    for (let i = 0; i < losses.length; i++) {
      totals[span.start + i] += share * losses[i];
      shares[span.start + i] += share;
    }
  }
  return (less) => {
    const values = new Float64Array(draws);
    let [tried, total, totalShare] = [0, 0, 0];
    for (let draw = 0; draw < draws; draw++) {
      if (shares[draw] === 0) continue;
      values[tried] = totals[draw] / shares[draw] - (less ? less[draw] : 0);
      total += shares[draw] * values[tried++];
      totalShare += shares[draw];
    }
    if (tried === 0) return undefined;
    return {
      value: total / totalShare,
      standardError: standardDeviation(values.subarray(0, tried)) / Math.sqrt(tried),
    };
  };
}
