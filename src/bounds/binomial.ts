import betaQuantile from "@stdlib/math-base-special-betaincinv";

/** The exact (Clopper–Pearson) upper bound on a probability, from `hits` in `trials`. It fails with probability `delta`. */
export const binomialUpper = (hits: number, trials: number, delta: number): number =>
  hits >= trials ? 1 : betaQuantile(delta, hits + 1, trials - hits, true);
