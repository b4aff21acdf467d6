import { times } from "../support/random.ts";

export const domain = [
  [0, 1],
  [0, 1],
];

/** A family, and a concept on the unit interval or square that it can come close to. */
export const LAWS = {
  stumps: { family: { type: "stumps" }, holds: ([, b]) => b < 0.37 },
  intervals: { family: { type: "intervals", count: 2 }, holds: (x) => Math.floor(5 * x) % 2 === 1 },
  boxes: { family: { type: "boxes", domain, resolution: 12 }, holds: ([a, b]) => a > 0.25 && a < 0.75 && b > 0.33 },
  boundary: {
    family: { type: "boundary", domain, resolution: 16, curvature: 4 },
    holds: ([a, b]) => b < 0.3 + 0.5 * a * a,
  },
  convex: {
    family: { type: "convex", domain, resolution: 10 },
    holds: ([a, b]) => (a - 0.5) ** 2 + (b - 0.5) ** 2 < 0.1,
  },
};

export function sampleOf({ family, holds }, rows, noise, { uniform, coin }) {
  const x = times(rows, () => (family.type === "intervals" ? uniform() : [uniform(), uniform()]));
  return { x, y: x.map((point) => Number(holds(point)) ^ coin(noise)) };
}
