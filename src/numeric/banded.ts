/** Entries per row of a symmetric band matrix: entry BAND·i + k is its element (i, i + k). */
export const BAND = 4;

/** A positive-definite band matrix, factored as L·D·Lᵀ. */
export class BandedSystem {
  private readonly size: number;
  /** D on the diagonal, and Lᵀ beside it. */
  private readonly factor: Float64Array;

  /** Pivots that rounding pushes under `leastPivot` are raised to it. */
  constructor(matrix: Float64Array, leastPivot: number) {
    const factor = matrix.slice();
    const size = matrix.length / BAND;
    for (let i = 0; i < size; i++) {
      const pivot = Math.max(factor[BAND * i], leastPivot);
      factor[BAND * i] = pivot;
      for (let k = 1; k < BAND && i + k < size; k++) {
        const ratio = factor[BAND * i + k] / pivot;
        for (let m = k; m < BAND; m++) factor[BAND * (i + k) + m - k] -= ratio * factor[BAND * i + m];
        factor[BAND * i + k] = ratio;
      }
    }
    this.size = size;
    this.factor = factor;
  }

  solve(right: Float64Array): Float64Array {
    const { size, factor } = this;
    const solution = right.slice();
    for (let i = 0; i < size; i++) {
      for (let k = 1; k < BAND && i + k < size; k++) solution[i + k] -= factor[BAND * i + k] * solution[i];
    }
    for (let i = size - 1; i >= 0; i--) {
      solution[i] /= factor[BAND * i];
      for (let k = 1; k < BAND && i + k < size; k++) solution[i] -= factor[BAND * i + k] * solution[i + k];
    }
    return solution;
  }

  /** The trace of this matrix's inverse times `other`. Takahashi's recurrence gives the band of the inverse. */
  traceWith(other: Float64Array): number {
    const { size, factor } = this;
    const inverse = new Float64Array(factor.length);
    let trace = 0;
    for (let i = size - 1; i >= 0; i--) {
      for (let k = Math.min(BAND, size - i) - 1; k >= 0; k--) {
        let entry = k === 0 ? 1 / factor[BAND * i] : 0;
        for (let m = 1; m < BAND && i + m < size; m++) {
          entry -= factor[BAND * i + m] * inverse[BAND * (i + Math.min(m, k)) + Math.abs(m - k)];
        }
        inverse[BAND * i + k] = entry;
        trace += (k === 0 ? 1 : 2) * entry * other[BAND * i + k];
      }
    }
    return trace;
  }
}
