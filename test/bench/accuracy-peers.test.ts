import { expect, test } from "vitest";
import { ridgePath } from "../../bench/accuracy/least-squares.ts";
import { errorGramOf, greedySelection, normalisedNnls, stacking } from "../../bench/accuracy/peer-blends.ts";
import { bettingUpper, gaffkeUpper } from "../../bench/accuracy/peer-bounds.ts";
import { lossesOf, riskOf, rowsOf } from "../../bench/accuracy/pool.ts";
import { binomialUpper } from "../../src/bounds/binomial.ts";
import { dot, indices, mean, sum } from "../../src/numeric/vectors.ts";
import { draws, times } from "../support/random.ts";

const random = draws("accuracy peers");
const y = Float64Array.from(times(40, random.normal));
const columns = times(12, (j) => y.map((value) => value + (0.3 + 0.2 * j) * random.normal()));
const sample = { y, columns, range: [-100, 100] };

test("stacking leaves no candidate that would lower the error", () => {
  const gram = errorGramOf({ ...sample, columns: [...columns, columns[0]] });
  const { weights } = stacking(gram);
  const slopes = gram.map((row) => dot(row, weights));
  expect(sum(weights)).toBeCloseTo(1, 12);
  expect(Math.min(...weights)).toBe(0);
  expect(Math.min(...slopes)).toBeCloseTo(dot(slopes, weights), 8);
});

test("greedy selection and NNLS recover an exact blend", () => {
  const mixed = { ...sample, y: y.map((_, i) => 0.75 * columns[0][i] + 0.25 * columns[1][i]) };
  expect(riskOf(greedySelection(errorGramOf(mixed)), mixed)).toBeCloseTo(0, 12);
  expect(riskOf(normalisedNnls(mixed), mixed)).toBeCloseTo(0, 12);
});

test("ridge's leave-one-out error is that of refitting without each row", () => {
  const refitted = times(y.length, (row) => {
    const others = indices(y.length).filter((other) => other !== row);
    const rest = rowsOf(sample, others);
    return lossesOf(ridgePath(rest.columns, rest.y, [2])[0], sample)[row];
  });
  expect(ridgePath(columns, y, [2])[0].leaveOneOutError).toBeCloseTo(mean(refitted), 10);
});

test.each([0, 1, 5, 100])("Gaffke's bound on %i errors in 300 is within 0.6% of Clopper–Pearson's", (errors) => {
  const losses = Float64Array.from(times(300, (i) => Number(i < errors)));
  expect(Math.abs(gaffkeUpper(losses) / binomialUpper(errors, 300, 0.05) - 1)).toBeLessThan(0.006);
});

test("the betting bound on losses of 0 stakes everything", () => {
  expect(bettingUpper(new Float64Array(20))).toBeCloseTo(20 ** (1 / 20) - 1, 5);
});
