import { expect, test } from "vitest";
import { rivalCount, ruleOut, stakesFor } from "../../src/bounds/contenders.ts";
import { mean, sum } from "../../src/numeric/vectors.ts";
import { draws, times } from "../support/random.ts";

test("the sign test rejects exactly where the binomial tail is under delta", () => {
  const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);
  for (let discordant = 1; discordant <= 40; discordant++) {
    for (let rivalErrs = 0; 2 * rivalErrs <= discordant; rivalErrs++) {
      const rival = Float64Array.from(times(60, (i) => Number(i < rivalErrs || i >= 50)));
      const candidate = Float64Array.from(times(60, (i) => Number((i >= rivalErrs && i < discordant) || i >= 50)));
      const tail = sum(times(rivalErrs + 1, (k) => choose(discordant, k))) / 2 ** discordant;
      for (const delta of [0.05, 1e-4]) expect(ruleOut([rival, candidate], true, delta)[1] === 0).toBe(tail < delta);
    }
  }
});

test("the shortcuts never rule out more than the full mixture, and seldom less", () => {
  const random = draws("mixture");
  const [rows, count, delta] = [150, 6, 0.05];
  const stakes = stakesFor(rows, delta / (count - 1));
  const wealth = (candidate, rival) =>
    mean(stakes.map((stake) => candidate.reduce((product, loss, i) => product * (1 + stake * (loss - rival[i])), 1)));
  let [fast, full] = [0, 0];
  for (let trial = 0; trial < 150; trial++) {
    const columns = times(count, (j) => Float64Array.from(times(rows, () => 0.8 * random.uniform() + 0.04 * j)));
    columns.sort((a, b) => mean(a) - mean(b));
    for (const [j, rival] of ruleOut(columns, false, delta).entries()) {
      const out = mean(columns.filter((_, k) => k !== j).map((other) => wealth(columns[j], other))) >= 1 / delta;
      if (rival !== undefined) expect(out).toBe(true);
      fast += Number(rival !== undefined);
      full += Number(out);
    }
  }
  expect(full).toBeGreaterThan(200);
  expect(fast).toBeGreaterThan(0.98 * full);
});

test("a small table tries every rival, and a large one a fixed few", () => {
  expect([rivalCount(1000, 200), rivalCount(1e5, 1000), rivalCount(10, 1)]).toEqual([199, 8, 0]);
});
