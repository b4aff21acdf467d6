import { expect, test } from "vitest";
import { readSample } from "../../src/families/wavelets/sample.ts";
import { mean } from "../../src/numeric/vectors.ts";
import { aggregate } from "../support/call.ts";
import { times } from "../support/random.ts";

const regression = (x, y, recipe, options = {}) => ({
  samples: { x, y },
  family: { type: "wavelet", task: "regression", recipe },
  ...options,
});

test.each([
  ["split", 1.7e15 + 3, 1, 1],
  ["adaptive", 0.7, 2 ** -53, 4],
])("%s allows for rounding when y spans only a few doubles", async (recipe, level, step, seed) => {
  const y = times(1000, (i) => (i % 20 ? level : level + step));
  const { risk, rademacher, predictions } = await aggregate(
    regression(
      times(1000, (i) => Math.sin(i + 1)),
      y,
      recipe,
      { seed },
    ),
  );
  const served = mean(y.map((value, i) => Math.min(risk.cap, (value - predictions[i]) ** 2)));
  expect(Math.min(risk.upper, rademacher.rBar)).toBeGreaterThanOrEqual(served);
});

test("a row to predict between the points of a grid does not hide the grid", async () => {
  const { risk } = await aggregate(
    regression([...times(100, (i) => i), 0.5], [...times(100, Math.sin), null], "adaptive"),
  );
  expect(risk.upper).toBeNull();
});

test("splits are dealt by a row's place in the file, not by the rank of its x", () => {
  const { x, fileOrder } = readSample(regression([5, 1, 7, 3, 2], [1, 2, null, 3, 4], "adaptive"));
  expect([...fileOrder].map((place) => x[place])).toEqual([5, 1, 3, 2]);
});
