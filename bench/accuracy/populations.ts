// Seeded synthetic pools, each hard in its own way, and one small real one.
import { readFileSync } from "node:fs";
import { Random } from "../../src/numeric/random.ts";
import { boosting, forest, nearestNeighbours, type Point, polynomials, type Task, tree } from "./learners.ts";
import { type Pool, parseSample, poolOf, type Range } from "./pool.ts";

const POOL_ROWS = 10_000;
const TRAINING_ROWS = 500;

interface Law {
  /** Points are uniform on [−1, 1] in each of these. */
  dimensions: number;
  range: Range;
  outcome(point: Point, random: Random): number;
}

const normal = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random.uniform())) * Math.cos(2 * Math.PI * random.uniform());

const studentWith3Degrees = (random: Random): number =>
  (Math.sqrt(3) * normal(random)) / Math.hypot(normal(random), normal(random), normal(random));

/** Friedman's first test function, with its inputs moved to [−1, 1]. */
const friedman = ([a, b, c, d, e]: Point): number =>
  10 * Math.sin((Math.PI * (a + 1) * (b + 1)) / 4) + 5 * c * c + 5 * (d + 1) + 2.5 * (e + 1);

/** Friedman's third: the phase of a circuit's impedance. */
function phase([a, b, c, d]: Point): number {
  const frequency = Math.PI * (300 + 260 * b);
  return Math.atan2((frequency * (c + 1)) / 2 - 1 / (frequency * (6 + 5 * d)), 50 * (a + 1));
}

const FRIEDMAN: Law = { dimensions: 8, range: [-5, 35], outcome: (x, random) => friedman(x) + 1.5 * normal(random) };
const PHASE: Law = { dimensions: 4, range: [-1, 2.5], outcome: (x, random) => phase(x) + 0.1 * normal(random) };
const HEAVY_TAILS: Law = {
  dimensions: 6,
  range: [-100, 150],
  outcome: (x, random) => friedman(x) + (1.5 + x[5]) * studentWith3Degrees(random),
};
const QUADRATIC: Law = {
  dimensions: 6,
  range: [-6, 6],
  outcome: ([a, b, c, d, e], random) => a + 2 * b * c - d * d + a * e + 0.4 * normal(random),
};
const COMMON_ERRORS: Law = {
  dimensions: 6,
  range: [0, 1],
  outcome: ([a, b, c, d], random) => Number(Math.sin(3 * a) + 2 * b * c + d + normal(random) > 0),
};
const RARE_ERRORS: Law = { dimensions: 3, range: [0, 1], outcome: ([a, b]) => Number(a > 0.5 && b > 0.2 * a) };

const mixedModels = (task: Task): Float64Array[] => [
  ...nearestNeighbours(task, [1, 3, 5, 10, 20, 40]),
  ...[2, 3, 5, 7, 10].map((depth) => tree(task, depth)),
  ...[4, 10].flatMap((depth) => [0.5, 1].map((axisShare) => forest(task, depth, axisShare))),
  ...[1, 2, 4].flatMap((depth) => boosting(task, depth, 0.15, [15, 40, 100])),
  ...polynomials(task, 1, [0.1, 100]),
  ...polynomials(task, 2, [0.1, 10, 100]),
  ...polynomials(task, 3, [0.1, 3, 30]),
];

const CHECKPOINTS = Array.from({ length: 25 }, (_, k) => 52 + 2 * k);
const nearDuplicates = (task: Task): Float64Array[] =>
  [1, 2, 3, 4].flatMap((depth) => boosting(task, depth, 0.15, CHECKPOINTS));

/** Eight sound models, each with four broken copies: in the wrong unit, offset, with rows out of order, and noisy. */
function mostlyWrong(task: Task): Float64Array[] {
  const { random } = task;
  const sound = mixedModels(task).filter((_, j) => j % 4 === 2);
  return sound.flatMap((column) => [
    column,
    column.map((value) => 2.54 * value),
    column.map((value) => value - 12),
    column.map(() => column[random.below(column.length)]),
    column.map((value) => value + 15 * normal(random)),
  ]);
}

function synthetic(name: string, law: Law, train: (task: Task) => Float64Array[], seed: number): Pool {
  const random = new Random(seed, name);
  const draw = (rows: number): { points: Point[]; y: Float64Array } => {
    const points = Array.from({ length: rows }, () =>
      Float64Array.from({ length: law.dimensions }, () => 2 * random.uniform() - 1),
    );
    return { points, y: Float64Array.from(points, (point) => law.outcome(point, random)) };
  };
  const { points, y } = draw(POOL_ROWS);
  return poolOf(name, { y, columns: train({ ...draw(TRAINING_ROWS), at: points, random }), range: law.range });
}

export const syntheticPools = (seed = 1): Pool[] => [
  synthetic("Friedman 1", FRIEDMAN, mixedModels, seed),
  synthetic("Friedman 3", PHASE, mixedModels, seed),
  synthetic("common errors", COMMON_ERRORS, mixedModels, seed),
  synthetic("rare errors", RARE_ERRORS, mixedModels, seed),
  synthetic("heavy tails", HEAVY_TAILS, mixedModels, seed),
  synthetic("near-duplicates", FRIEDMAN, nearDuplicates, seed),
  synthetic("mostly wrong", FRIEDMAN, mostlyWrong, seed),
  synthetic("one right model", QUADRATIC, mixedModels, seed),
];

export const flightsPool = (): Pool =>
  poolOf(
    "flights (real)",
    parseSample(readFileSync(new URL("../../examples/flights-delay.csv", import.meta.url)), [-100, 1300]),
  );
