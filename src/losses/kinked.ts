import { clamp } from "../numeric/vectors.ts";
import type { Loss, Shape } from "./loss.ts";

function kinked(below: number, above: number): Shape {
  return {
    degree: 1,
    kink: { below, above },
    values(cells, out): void {
      const [middle, half] = [(above + below) / 2, (above - below) / 2];
      for (let i = 0; i < cells.length; i++) out[i] = middle * cells[i] + half * Math.abs(cells[i]);
    },
    derivatives(cells, slopes, curvatures, smoothing): void {
      const middle = (above + below) / 2;
      const curvature = (above - below) / (2 * smoothing);
      for (let i = 0; i < cells.length; i++) {
        slopes[i] = clamp(middle + curvature * cells[i], below, above);
        curvatures[i] = Math.abs(cells[i]) < smoothing ? curvature : 0;
      }
    },
  };
}

export const absolute: Loss = {
  description: "mean absolute error",
  target: "numbers",
  cells: "residuals",
  shape: () => kinked(-1, 1),
  cap: ({ range }) => range && range[1] - range[0],
};

export const pinball: Loss = {
  description: "mean pinball loss",
  target: "numbers",
  cells: "residuals",
  shape: ({ quantile }) => kinked(-quantile, 1 - quantile),
  cap: ({ range, quantile }) => range && Math.max(quantile, 1 - quantile) * (range[1] - range[0]),
};
