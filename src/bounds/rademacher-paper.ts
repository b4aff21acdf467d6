import type { LocalClass } from "./local-class.ts";

const GAMMA = 0.5;
const K1 = (2 * (1 + GAMMA)) / (1 - GAMMA);

/** The constants of the proof in section 2 of Koltchinskii and Panchenko, at γ = γ' = 1/2. */
export const PAPER_CONSTANTS = { K1, K2: K1 * Math.sqrt(5.4) + 2, K3: K1 * (1.75 + 21.6 / GAMMA) + 1.75 + 16 / GAMMA };

export interface PaperIteration {
  epsilon: number;
  sequence: number[];
}

/** N and ε depend on each other: this takes the smallest N that is enough for its own ε. */
function schedule(draws: number, delta: number): { iterations: number; epsilon: number } {
  for (let iterations = 1; ; iterations++) {
    const epsilon = (2 * Math.log((2 * iterations) / delta)) / draws;
    if (epsilon >= 0.5 || iterations >= Math.floor(Math.log2(Math.log2(1 / epsilon))) + 1)
      return { iterations, epsilon };
  }
}

/** Equation 1.2 as published. It bounds the risk only of a member with zero loss on every draw. */
export function paperIteration(losses: Pick<LocalClass, "draws" | "absoluteNorm">, delta: number): PaperIteration {
  const { K1, K2, K3 } = PAPER_CONSTANTS;
  const { iterations, epsilon } = schedule(losses.draws, delta);
  const sequence = [1];
  for (let k = 0; k < iterations; k++) {
    const radius = sequence[k];
    const fixedPart = K2 * Math.sqrt(radius * epsilon) + K3 * epsilon;
    // The norm is dear for an infinite class, and cannot matter once the rest reaches 1.
    sequence.push(fixedPart >= 1 ? 1 : Math.min(1, K1 * losses.absoluteNorm(2 * radius) + fixedPart));
  }
  return { epsilon, sequence };
}
