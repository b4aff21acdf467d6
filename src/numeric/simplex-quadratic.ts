import { zeros } from "./vectors.ts";
import type { Workspace } from "./workspace.ts";

/** ½·w'Hw + linear'w, with H = scale·Σ squares + diag(ridge). An infinite linear term bars its entry. */
export interface SimplexQuadratic {
  /** In the workspace, each of side `side`. */
  squares: readonly Float64Array[];
  side: number;
  scale: number;
  ridge: ArrayLike<number>;
  linear: ArrayLike<number>;
}

const STEPS_PER_ENTRY = 40;

/** Descends from `start` until no exchange between two entries gains `smallestGain`. The result is always on the simplex. */
export function descendOnSimplex(
  workspace: Workspace,
  { squares, side, scale, ridge, linear }: SimplexQuadratic,
  start: ArrayLike<number>,
  smallestGain: number,
): Float64Array {
  return workspace.scoped(() => {
    const addresses = workspace.integers(squares.length);
    for (let k = 0; k < squares.length; k++) addresses[k] = squares[k].byteOffset;
    const vectors = workspace.floats(side * (side + 6));
    vectors.fill(0, 0, 2 * side).fill(Infinity, 2 * side, 3 * side);
    vectors.set(start);
    vectors.set(ridge, side);
    vectors.set(linear, 2 * side);
    const at = (vector: number): number => vectors.byteOffset + 8 * side * vector;
    const mostSteps = STEPS_PER_ENTRY * Math.max(side, 25);
    workspace.kernels.pairwiseDescent(
      addresses.byteOffset,
      squares.length,
      side,
      scale,
      at(1),
      at(2),
      at(0),
      at(3),
      smallestGain,
      mostSteps,
    );
    const weights = zeros(start.length);
    for (let j = 0; j < weights.length; j++) weights[j] = vectors[j];
    return weights;
  });
}
