import type { LocalClass } from "./local-class.ts";

const RADIUS_RATIO = 1.25;
// Stopping early only leaves the empirical ball larger than it could be.
const MOST_SHRINKS = 50;

/** r_0 … r_N, and the local norm behind each step. */
export interface Descent {
  sequence: number[];
  norms: number[];
}

interface Deviation {
  /** φ(ρ), which bounds sup (P − P_n) g on the true ball of radius ρ. */
  phi: number;
  norm: number;
}

function deviationOnBall(losses: LocalClass, radius: number, x: number): Deviation {
  const { draws: n, signVectors } = losses;
  const variance = radius < 0.5 ? radius * (1 - radius) : 0.25;
  let empiricalRadius = 1;
  for (let shrinks = 0; ; shrinks++) {
    const norm = losses.norm(empiricalRadius);
    const observed = Math.max(0, signVectors * n * norm);
    const spread = signVectors * n * losses.spread(empiricalRadius);
    const overSigns = (2 / signVectors) * (observed + 3 * x + Math.sqrt(8 * x * x + 4 * x * observed + 2 * x * spread));
    const overSamples = (overSigns + x + Math.sqrt(x * x + 2 * x * overSigns)) / n;
    const next = radius + overSamples + Math.sqrt((2 * x * (variance + 2 * overSamples)) / n) + x / (3 * n);
    if (next >= empiricalRadius * (1 - 1e-9) || shrinks === MOST_SHRINKS) {
      const phi = overSamples + Math.sqrt((2 * x * (variance + 2 * radius * overSamples)) / n) + (radius * x) / (3 * n);
      return { phi, norm };
    }
    empiricalRadius = next;
  }
}

/**
 * The local Rademacher iteration for noisy data (docs/mathematics.md). Returns a function from a member's empirical risk to
 * its falling bounds, which hold with probability 1 − δ for every member and every step at once.
 */
export function sharpenedIteration(losses: LocalClass, delta: number): (empiricalRisk: number) => Descent {
  const levels = Math.max(1, Math.ceil(Math.log(losses.draws / 8) / Math.log(RADIUS_RATIO)));
  const x = Math.log((4 * levels) / delta);
  const radii = Array.from({ length: levels }, (_, level) => RADIUS_RATIO ** -level);
  const deviations: Deviation[] = [];

  return (empiricalRisk) => {
    const descent: Descent = { sequence: [1], norms: [] };
    for (let bound = 1, level = 0; ; ) {
      while (level + 1 < levels && radii[level + 1] >= bound) level++;
      deviations[level] ??= deviationOnBall(losses, radii[level], x);
      const { phi, norm } = deviations[level];
      if (!(empiricalRisk + phi < bound)) return descent;
      bound = empiricalRisk + phi;
      descent.sequence.push(bound);
      descent.norms.push(norm);
    }
  };
}
