import type { LocalClass } from "./local-class.ts";
import { type PaperIteration, paperIteration } from "./rademacher-paper.ts";
import { type Descent, sharpenedIteration } from "./rademacher-sharpened.ts";

/** Both forms of r̄_N for one fit, in units of the cap. */
export interface RademacherBounds extends Descent {
  paper: PaperIteration & { applies: boolean };
}

export interface Weighted<Value> {
  weight: number;
  value: Value;
}

/** The weighted sum of sequences, of which one that has stopped keeps its last value. */
function mixSequences<Value>(parts: readonly Weighted<Value>[], sequenceOf: (value: Value) => number[]): number[] {
  const length = parts.reduce((longest, { value }) => Math.max(longest, sequenceOf(value).length), 0);
  const mixed = new Array<number>(length).fill(0);
  let totalWeight = 0;
  for (const { weight, value } of parts) {
    const sequence = sequenceOf(value);
    for (let k = 0; k < length; k++) mixed[k] += weight * (sequence[k] ?? sequence.at(-1) ?? 0);
    totalWeight += weight;
  }
  // Dividing by the rounded total keeps r_0 at exactly 1.
  return mixed.map((value) => value / totalWeight);
}

/** Bounds a convex mix of fits, such as the average over folds, from the bounds of each. */
export function mixRademacher(parts: readonly Weighted<RademacherBounds>[]): RademacherBounds {
  return {
    sequence: mixSequences(parts, (bounds) => bounds.sequence),
    norms: mixSequences(parts, (bounds) => bounds.norms),
    paper: {
      epsilon: parts.reduce((largest, { value }) => Math.max(largest, value.paper.epsilon), 0),
      sequence: mixSequences(parts, (bounds) => bounds.paper.sequence),
      applies: parts.every(({ value }) => value.paper.applies),
    },
  };
}

/** Bounds a convex blend of members of a class, given their empirical risks. One member of weight 1 is a blend too. */
export function rademacherBounds(
  losses: LocalClass,
  risks: ArrayLike<number>,
  weights: ArrayLike<number>,
  delta: number,
): RademacherBounds {
  const descend = sharpenedIteration(losses, delta);
  const paper = paperIteration(losses, delta);
  const parts: Weighted<RademacherBounds>[] = [];
  for (let j = 0; j < weights.length; j++) {
    if (weights[j] > 0)
      parts.push({ weight: weights[j], value: { ...descend(risks[j]), paper: { ...paper, applies: risks[j] === 0 } } });
  }
  return mixRademacher(parts);
}
