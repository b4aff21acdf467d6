// Times whole requests to the built service: `npm run bench`, or `npm run bench -- losses memory` for some sections.
import { availableParallelism, cpus } from "node:os";
import { besideBaseline } from "./baseline.ts";
import { asArrow, type Case, callOf, FAMILIES, LOSSES, METHODS, SQUARED } from "./cases.ts";
import { count, medianTimes, megabytes, milliseconds, printHeading, printRow, ratio } from "./measure.ts";
import { RISKBLEND, withServer } from "./server.ts";

type Shape = [rows: number, width: number];

/** Each case gets a new process, so that the peak is its own. */
function measure(subject: Case, shapes: Shape[]): Promise<{ times: number[]; peak: number }> {
  return withServer(RISKBLEND, async (server) => {
    const times: number[] = [];
    for (const shape of shapes) times.push(...(await medianTimes([server], callOf(subject, ...shape))));
    return { times, peak: server.peakBytes() };
  });
}

async function smallAndLarge(title: string, cases: Case[]): Promise<void> {
  const shapes: Shape[] = [
    [1000, 30],
    [100_000, 50],
  ];
  const sizes = shapes.map(([rows]) => `${count(rows)} rows, ms`);
  const heading = `${title}, as Arrow, with 30 and 50 columns where there is a choice`;
  printHeading(heading, ["case", ...sizes, `over ${cases[0].name}`, "peak memory, MB"]);
  let reference: number[] | undefined;
  for (const subject of cases) {
    const { times, peak } = await measure(subject, shapes);
    const first = reference ?? times;
    reference = first;
    const relative = times.map((time, i) => ratio(time / first[i])).join(", ");
    printRow([subject.name, ...times.map(milliseconds), relative, megabytes(peak)]);
  }
}

async function scaling(): Promise<void> {
  const shapes: Shape[] = [
    [20_000, 20],
    [200_000, 20],
  ];
  printHeading("Ten times the rows", ["case", ...shapes.map(([rows]) => `${count(rows)} rows, ms`), "ratio"]);
  for (const subject of [...LOSSES, ...FAMILIES.slice(1)]) {
    const { times } = await measure(subject, shapes);
    printRow([subject.name, ...times.map(milliseconds), ratio(times[1] / times[0])]);
  }
}

async function memory(): Promise<void> {
  printHeading("1,000,000 × 100 as Arrow", ["rows per batch", "ms", "body, MB", "peak memory, MB", "peak over body"]);
  const columns = SQUARED.columns(1e6, 100);
  for (const batchRows of [1e6, 65_536]) {
    const call = asArrow(SQUARED.path, columns, batchRows);
    const [time, peak] = await withServer(RISKBLEND, async (server) => [await server.time(call), server.peakBytes()]);
    const size = call.body.length;
    printRow([count(batchRows), milliseconds(time), megabytes(size), megabytes(peak), ratio(peak / size)]);
  }
}

const SECTIONS: Record<string, () => Promise<void>> = {
  losses: () => smallAndLarge("Losses", LOSSES),
  methods: () => smallAndLarge("Methods", METHODS),
  families: () => smallAndLarge("Families", FAMILIES),
  scaling,
  memory,
  baseline: besideBaseline,
};

const known = Object.keys(SECTIONS);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known;
if (!wanted.every((name) => known.includes(name))) throw new Error(`The sections are ${known.join(", ")}.`);
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}. Times are medians.`);
for (const name of wanted) await SECTIONS[name]();
