import type { Loss, Shape } from "./loss.ts";

export const SQUARE: Shape = {
  degree: 2,
  values(cells, out, kernels): void {
    kernels.multiply(cells.byteOffset, cells.byteOffset, cells.length, out.byteOffset);
  },
  derivatives(cells, slopes, curvatures): void {
    for (let i = 0; i < cells.length; i++) slopes[i] = 2 * cells[i];
    curvatures.fill(2);
  },
};

export const squared: Loss = {
  description: "mean squared error",
  target: "numbers",
  cells: "residuals",
  shape: () => SQUARE,
  cap: ({ range }) => range && (range[1] - range[0]) ** 2,
};

export const brier: Loss = {
  description: "mean Brier loss",
  target: "classes",
  cells: "residuals",
  shape: () => SQUARE,
  cap: ({ classCount }) => (classCount === 2 ? 1 : 2),
};
