import { BAND, BandedSystem } from "../../numeric/banded.ts";

const SEGMENTS = 64;
export const SPLINE_COUNT = SEGMENTS + BAND - 1;
const THIRD_DIFFERENCE = [-1, 3, -3, 1];

const ROUGHNESS = new Float64Array(BAND * SPLINE_COUNT);
for (let first = 0; first + BAND <= SPLINE_COUNT; first++) {
  for (let a = 0; a < BAND; a++) {
    for (let b = a; b < BAND; b++) ROUGHNESS[BAND * (first + a) + b - a] += THIRD_DIFFERENCE[a] * THIRD_DIFFERENCE[b];
  }
}

/** BᵀWB + unit·(λ·DᵀD + a trace of ridge), where D takes third differences. */
export function penalised(gram: Float64Array, stiffness: number, unit: number): BandedSystem {
  const ridge = unit * (1e-9 + 1e-14 * stiffness);
  const matrix = new Float64Array(gram.length);
  for (let i = 0; i < gram.length; i++) matrix[i] = gram[i] + unit * stiffness * ROUGHNESS[i];
  for (let i = 0; i < gram.length; i += BAND) matrix[i] += ridge;
  return new BandedSystem(matrix, ridge);
}

/** B: the cubic B-splines on equal segments of [0, 1], at some positions in it. */
export class SplineBasis {
  private readonly firsts: Int32Array;
  private readonly values: Float64Array;

  constructor(positions: Float64Array) {
    this.firsts = new Int32Array(positions.length);
    this.values = new Float64Array(BAND * positions.length);
    for (let i = 0; i < positions.length; i++) {
      this.firsts[i] = Math.min(SEGMENTS - 1, Math.floor(positions[i] * SEGMENTS));
      const along = positions[i] * SEGMENTS - this.firsts[i];
      const left = 1 - along;
      this.values[BAND * i] = (left * left * left) / 6;
      this.values[BAND * i + 1] = 2 / 3 - along * along * (1 - along / 2);
      this.values[BAND * i + 2] = 2 / 3 - left * left * (1 - left / 2);
      this.values[BAND * i + 3] = (along * along * along) / 6;
    }
  }

  /** BᵀWB, as a band. */
  gram(weights: Float64Array): Float64Array {
    const { firsts, values } = this;
    const gram = new Float64Array(BAND * SPLINE_COUNT);
    for (let i = 0; i < firsts.length; i++) {
      for (let a = 0; a < BAND; a++) {
        const weighted = weights[i] * values[BAND * i + a];
        for (let b = a; b < BAND; b++) gram[BAND * (firsts[i] + a) + b - a] += weighted * values[BAND * i + b];
      }
    }
    return gram;
  }

  /** Bᵀ·sequence */
  project(sequence: Float64Array): Float64Array {
    const { firsts, values } = this;
    const sums = new Float64Array(SPLINE_COUNT);
    for (let i = 0; i < firsts.length; i++) {
      for (let a = 0; a < BAND; a++) sums[firsts[i] + a] += sequence[i] * values[BAND * i + a];
    }
    return sums;
  }

  /** B·coefficients */
  evaluate(coefficients: Float64Array): Float64Array {
    const { firsts, values } = this;
    const sequence = new Float64Array(firsts.length);
    for (let i = 0; i < firsts.length; i++) {
      let total = 0;
      for (let a = 0; a < BAND; a++) total += coefficients[firsts[i] + a] * values[BAND * i + a];
      sequence[i] = total;
    }
    return sequence;
  }
}
