import { EigenvalueDecomposition } from "ml-matrix";
import { Cholesky } from "../../src/numeric/cholesky.ts";
import { addScaled, argMax, argMin, dot, mean } from "../../src/numeric/vectors.ts";
import type { Blend } from "./pool.ts";

export type Gram = Float64Array[];

/** The columns' inner products. */
export function gramOf(columns: Float64Array[]): Gram {
  const gram = columns.map(() => new Float64Array(columns.length));
  for (let a = 0; a < columns.length; a++)
    for (let b = 0; b <= a; b++) gram[a][b] = gram[b][a] = dot(columns[a], columns[b]);
  return gram;
}

function solveOn(support: number[], gram: Gram, links: Float64Array): Float64Array {
  const system = Float64Array.from(support.flatMap((a) => support.map((b) => gram[a][b])));
  return new Cholesky(system, support.length).solve(support.map((j) => links[j]));
}

/** Minimises ½·w'·gram·w − links'w over w ≥ 0, by Lawson and Hanson's active-set method. */
export function nonNegativeLeastSquares(gram: Gram, links: Float64Array): Float64Array {
  const weights = new Float64Array(links.length);
  const negligible = 1e-11 * links[argMax(links)];
  let support: number[] = [];
  for (let round = 0; round < 3 * links.length; round++) {
    const gains = links.map((link, j) => (weights[j] > 0 ? 0 : link - dot(gram[j], weights)));
    if (gains[argMax(gains)] <= negligible) break;
    support.push(argMax(gains));
    for (let blocked = true; blocked && support.length > 0; ) {
      const target = solveOn(support, gram, links);
      const steps = support.map((j, k) => (target[k] < 0 ? weights[j] / (weights[j] - target[k]) : 1));
      const first = argMin(steps);
      for (const [k, j] of support.entries()) weights[j] += steps[first] * (target[k] - weights[j]);
      blocked = steps[first] < 1;
      if (blocked) weights[support[first]] = 0;
      support = support.filter((j) => weights[j] > 0);
    }
  }
  return weights;
}

export interface RidgeFit extends Blend {
  leaveOneOutError: number;
}

/** Ridge regressions with a free intercept, one for each penalty, from one eigendecomposition. */
export function ridgePath(columns: Float64Array[], y: Float64Array, penalties: number[]): RidgeFit[] {
  const [means, meanY] = [columns.map(mean), mean(y)];
  const centred = columns.map((column, j) => column.map((value) => value - means[j]));
  const eigen = new EigenvalueDecomposition(gramOf(centred), { assumeSymmetric: true });
  const components = eigen.realEigenvalues.map((eigenvalue, k) => {
    const axis = Float64Array.from(eigen.eigenvectorMatrix.getColumn(k));
    const scores = new Float64Array(y.length);
    for (const [j, column] of centred.entries()) addScaled(scores, axis[j], column);
    return { axis, scores, squares: scores.map((score) => score * score), eigenvalue, link: dot(scores, y) };
  });
  return penalties.map((penalty) => {
    const weights = new Float64Array(columns.length);
    const errors = y.map((value) => value - meanY);
    const leverages = new Float64Array(y.length).fill(1 / y.length);
    for (const { axis, scores, squares, eigenvalue, link } of components) {
      const inverse = 1 / (Math.max(0, eigenvalue) + penalty);
      addScaled(weights, link * inverse, axis);
      addScaled(errors, -link * inverse, scores);
      addScaled(leverages, inverse, squares);
    }
    const leaveOneOutError = mean(errors.map((error, i) => (error / (1 - leverages[i])) ** 2));
    return { weights, intercept: meanY - dot(weights, means), leaveOneOutError };
  });
}
