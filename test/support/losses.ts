import { draws, times } from "./random.ts";

const THREE = ["a", "b", "c"];
const oneHot = (label) => THREE.map((name) => Number(name === label));

/** Every loss, written out apart from the service: its options, and the loss of one prediction. */
export const LOSS_CASES = {
  squared: { options: { loss: "squared" }, of: (p, y) => (p - y) ** 2 },
  absolute: { options: { loss: "absolute" }, of: (p, y) => Math.abs(p - y) },
  pinball: { options: { loss: "pinball", quantile: 0.8 }, of: (p, y) => Math.max(0.8 * (y - p), 0.2 * (p - y)) },
  brier: { options: { loss: "brier" }, classes: [0, 1], of: (p, y) => (p - y) ** 2 },
  log: { options: { loss: "log", floor: 0.01 }, classes: [0, 1], of: (p, y) => -Math.log(y ? p : 1 - p) },
  "zero-one": { options: { loss: "zero-one" }, classes: [0, 1], of: (p, y) => Number(Number(p >= 0.5) !== y) },
  "brier, three classes": {
    options: { loss: "brier" },
    classes: THREE,
    of: (p, y) => oneHot(y).reduce((total, hit, c) => total + (p[c] - hit) ** 2, 0),
  },
  "log, three classes": {
    options: { loss: "log", floor: 0.01 },
    classes: THREE,
    of: (p, y) => -Math.log(p[THREE.indexOf(y)]),
  },
  "zero-one, three classes": {
    options: { loss: "zero-one" },
    classes: THREE,
    of: (p, y) => Number(THREE[p.lastIndexOf(Math.max(...p))] !== y),
  },
};

/** Rows in [0, 1] on which the candidates know something of y, each with noise of its own. */
export function population(name, { classes }, rows, count, noise = 0.8) {
  const random = draws(name);
  const y = times(rows, () => (classes ? classes[random.below(classes.length)] : random.uniform() ** 2));
  const mixed = (value) => (1 - noise) * value + noise * random.uniform();
  const guess = (outcome) => {
    if (classes !== THREE) return mixed(outcome);
    const scores = oneHot(outcome).map((hit) => mixed(hit) ** 3);
    return scores.map((score) => score / (scores[0] + scores[1] + scores[2]));
  };
  return { y, candidates: Object.fromEntries(times(count, (j) => [`m${j}`, y.map(guess)])) };
}

export const mapColumns = (columns, change) =>
  Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, change(column)]));

export const requestFor = ({ options, classes }, { y, candidates }, more = {}) => ({
  samples: { y },
  family: { type: "predictions", candidates, classes },
  ...options,
  ...more,
});
