// Small models, really trained, so that their errors are correlated as real candidates' are.
import type { Random } from "../../src/numeric/random.ts";
import { dot, gather, indices, mean } from "../../src/numeric/vectors.ts";
import { ridgePath } from "./least-squares.ts";

export type Point = Float64Array;

/** Rows to train on, and the other points at which every model predicts. */
export interface Task {
  points: Point[];
  y: Float64Array;
  at: Point[];
  random: Random;
}

export function nearestNeighbours({ points, y, at }: Task, counts: number[]): Float64Array[] {
  const most = Math.max(...counts);
  const halfSquares = points.map((point) => dot(point, point) / 2);
  const columns = counts.map(() => new Float64Array(at.length));
  const [distances, targets] = [new Float64Array(most + 1), new Float64Array(most + 1)];
  for (const [row, query] of at.entries()) {
    distances.fill(Infinity);
    for (let i = 0; i < points.length; i++) {
      const distance = halfSquares[i] - dot(points[i], query);
      let place = most;
      for (; place > 0 && distances[place - 1] > distance; place--) {
        distances[place] = distances[place - 1];
        targets[place] = targets[place - 1];
      }
      distances[place] = distance;
      targets[place] = y[i];
    }
    for (const [k, count] of counts.entries()) columns[k][row] = mean(targets.subarray(0, count));
  }
  return columns;
}

/** Ridge regressions on every product of up to `degree` coordinates. */
export function polynomials({ points, y, at }: Task, degree: number, penalties: number[]): Float64Array[] {
  const products = (where: Point[], left: number, first = 0): Float64Array[] =>
    [...where[0].keys()].slice(first).flatMap((axis) => {
      const coordinate = Float64Array.from(where, (point) => point[axis]);
      const higher = left > 1 ? products(where, left - 1, axis) : [];
      return [coordinate, ...higher.map((column) => column.map((value, i) => value * coordinate[i]))];
    });
  const features = products(at, degree);
  return ridgePath(products(points, degree), y, penalties).map(({ weights, intercept = 0 }) =>
    Float64Array.from(at, (_, i) => features.reduce((total, column, j) => total + weights[j] * column[i], intercept)),
  );
}

const SMALLEST_LEAF = 3;

/** A regression tree. Each split looks at each coordinate with probability `axisShare`. */
function growTree(task: Task, rows: number[], depth: number, axisShare: number): (point: Point) => number {
  const { points, y, random } = task;
  const level = mean(gather(y, rows));
  let best = { gain: 1e-12, axis: -1, threshold: 0 };
  for (let axis = 0; depth > 0 && axis < points[0].length; axis++) {
    if (random.uniform() > axisShare) continue;
    const sorted = rows.toSorted((a, b) => points[a][axis] - points[b][axis]);
    let surplus = 0;
    for (let size = 1; size <= rows.length - SMALLEST_LEAF; size++) {
      surplus += y[sorted[size - 1]] - level;
      const gain = surplus ** 2 / (size * (rows.length - size));
      const [below, above] = [points[sorted[size - 1]][axis], points[sorted[size]][axis]];
      if (size >= SMALLEST_LEAF && below < above && gain > best.gain)
        best = { gain, axis, threshold: (below + above) / 2 };
    }
  }
  const { axis, threshold } = best;
  if (axis < 0) return () => level;
  const [left, right] = [true, false].map((isBelow) => {
    const side = rows.filter((row) => points[row][axis] < threshold === isBelow);
    return growTree(task, side, depth - 1, axisShare);
  });
  return (point) => (point[axis] < threshold ? left(point) : right(point));
}

export const tree = (task: Task, depth: number): Float64Array =>
  Float64Array.from(task.at, growTree(task, [...indices(task.y.length)], depth, 1));

export function forest(task: Task, depth: number, axisShare: number, size = 20): Float64Array {
  const trees = Array.from({ length: size }, () => {
    const rows = Array.from(task.y, () => task.random.below(task.y.length));
    return growTree(task, rows, depth, axisShare);
  });
  return Float64Array.from(task.at, (point) => mean(trees.map((predict) => predict(point))));
}

/** Gradient boosting's predictions after each of the `checkpoints`, which count rounds. */
export function boosting(task: Task, depth: number, rate: number, checkpoints: number[]): Float64Array[] {
  const level = mean(task.y);
  let errors = task.y.map((value) => value - level);
  let predictions = new Float64Array(task.at.length).fill(level);
  const saved: Float64Array[] = [];
  for (let round = 1; saved.length < checkpoints.length; round++) {
    const rows = [...errors.keys()].filter(() => task.random.uniform() < 0.6);
    const step = growTree({ ...task, y: errors }, rows, depth, 1);
    errors = errors.map((error, i) => error - rate * step(task.points[i]));
    predictions = predictions.map((value, i) => value + rate * step(task.at[i]));
    if (checkpoints.includes(round)) saved.push(predictions);
  }
  return saved;
}
