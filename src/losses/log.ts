import type { Loss, Shape } from "./loss.ts";

const NEGATIVE_LOG: Shape = {
  values(cells, out): void {
    for (let i = 0; i < cells.length; i++) out[i] = Math.max(0, -Math.log(cells[i]));
  },
  derivatives(cells, slopes, curvatures): void {
    for (let i = 0; i < cells.length; i++) {
      const slope = -1 / cells[i];
      slopes[i] = slope;
      curvatures[i] = slope * slope;
    }
  },
};

export const log: Loss = {
  description: "mean log loss",
  target: "classes",
  cells: "likelihood",
  shape: () => NEGATIVE_LOG,
  cap: ({ floor }) => -Math.log(floor),
};
