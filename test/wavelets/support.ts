import { draws, times } from "../support/random.ts";

export const regression = (x, y, options = {}, family = {}) => ({
  samples: { x, y },
  family: { type: "wavelet", task: "regression", ...family },
  ...options,
});

export const density = (x, options = {}, family = {}) => ({
  samples: { x },
  family: { type: "wavelet", task: "density", ...family },
  ...options,
});

export const grid = (count, low = 0, high = 1) => times(count, (i) => low + ((high - low) * (i + 0.5)) / count);
export const average = (values) => values.reduce((a, b) => a + b, 0) / values.length;
export const squaredError = (a, b) => average(Array.from(a, (value: number, i) => (value - b[i]) ** 2));
export const largestGap = (a, b) => Math.max(...Array.from(a, (value: number, i) => Math.abs(value - b[i])));
export const codes = ({ notes }) => notes.map(({ code }) => code);

export function noise(name, count) {
  const { normal } = draws(name);
  return Float64Array.from({ length: count }, normal);
}

export const broken = (x) => (x < 0.6 ? 0.4 + 0.15 * Math.sin(9 * x) : 0.7);
