import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { Random } from "../../src/numeric/random.ts";
import { addScaled, clamp, gather, mean } from "../../src/numeric/vectors.ts";

export type Range = [low: number, high: number];

/** Targets, and the candidates' predictions of them. All lie within `range`. */
export interface Sample {
  y: Float64Array;
  columns: Float64Array[];
  range: Range;
}

/** A population: rows drawn with replacement are an independent sample, and a true risk is a mean over all the rows. */
export interface Pool extends Sample {
  name: string;
  repetitions: number;
}

export interface Blend {
  weights: ArrayLike<number>;
  intercept?: number;
}

export const REPETITIONS = 20;

export function poolOf(name: string, { y, columns, range }: Sample, repetitions = REPETITIONS): Pool {
  const clip = (column: Float64Array): Float64Array => column.map((value) => clamp(value, ...range));
  return { name, repetitions, range, y: clip(y), columns: columns.map(clip) };
}

export const rowsOf = ({ y, columns, range }: Sample, rows: ArrayLike<number>): Sample => ({
  y: gather(y, rows),
  columns: columns.map((column) => gather(column, rows)),
  range,
});

export function drawSample(pool: Pool, size: number, repetition: number): Sample {
  const random = new Random(repetition, `${pool.name} ${size}`);
  return rowsOf(
    pool,
    Int32Array.from({ length: size }, () => random.below(pool.y.length)),
  );
}

/** Each row's squared error, with the blend clipped to the range. */
export function lossesOf({ weights, intercept = 0 }: Blend, { y, columns, range: [low, high] }: Sample): Float64Array {
  const values = new Float64Array(y.length).fill(intercept);
  for (const [j, column] of columns.entries()) if (weights[j] !== 0) addScaled(values, weights[j], column);
  for (let i = 0; i < y.length; i++) values[i] = (clamp(values[i], low, high) - y[i]) ** 2;
  return values;
}

export const riskOf = (blend: Blend, sample: Sample): number => mean(lossesOf(blend, sample));

/** Reads a table whose first column is y. */
export function parseSample(csv: Buffer, range: Range): Sample {
  const [header, ...rows] = Papa.parse<string[]>(csv.toString(), { skipEmptyLines: true }).data;
  const [y, ...columns] = header.map((_, j) => Float64Array.from(rows, (row) => Number(row[j])));
  return { y, columns, range };
}

/** `index.json` lists each pool's name, range and, optionally, repetitions. Its rows are in `<name>.csv.gz`. */
export function readPools(folder: string): Pool[] {
  const index: { name: string; range: Range; repetitions?: number }[] = JSON.parse(
    readFileSync(join(folder, "index.json"), "utf8"),
  );
  return index.map(({ name, range, repetitions }) =>
    poolOf(name, parseSample(gunzipSync(readFileSync(join(folder, `${name}.csv.gz`))), range), repetitions),
  );
}
