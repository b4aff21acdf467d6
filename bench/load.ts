// Loads the built service: `npm run bench:load`, or `npm run bench:load -- 300` for a soak of that many seconds.
import { availableParallelism, cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { callOf, FAMILIES, SQUARED } from "./speed/cases.ts";
import { count, megabytes, milliseconds, printHeading, printRow } from "./speed/measure.ts";
import { type Call, RISKBLEND, type Server, withServer } from "./speed/server.ts";

const SOAK_SECONDS = Number(process.argv[2] ?? 30);
const [WARM_UP_SECONDS, MEASURED_SECONDS] = [2, 5];
const REST_MS = 3000;
// Logging is part of what a request costs.
const COMMAND = ["env", "LOG_LEVEL=info", ...RISKBLEND];

function asJson(rows: number, width: number): Call {
  const columns = Object.entries(SQUARED.columns(rows, width));
  const { y, ...candidates } = Object.fromEntries(
    columns.map(([name, values]) => [name, Array.from(values, (value) => Number(value.toFixed(6)))]),
  );
  const request = { samples: { y }, family: { type: "predictions", candidates }, range: [0, 1] };
  return { path: "/v1/aggregate", type: "application/json", body: Buffer.from(JSON.stringify(request)) };
}

/** Each client repeats `step` until the time is up. Gives every step's milliseconds, ascending. */
async function repeat(clients: number, seconds: number, step: (turn: number) => Promise<unknown>): Promise<number[]> {
  const deadline = performance.now() + 1000 * seconds;
  const times: number[] = [];
  async function client(): Promise<void> {
    for (let turn = 0; performance.now() < deadline; turn++) {
      const started = performance.now();
      await step(turn);
      times.push(performance.now() - started);
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  return times.sort((a, b) => a - b);
}

const percentiles = (times: number[]): string[] =>
  [0.5, 0.99].map((share) => milliseconds(times[Math.floor(share * times.length)]));

async function throughput(server: Server): Promise<void> {
  printHeading("1,000 rows × 30 candidates", ["format", "clients", "requests per second", "p50, ms", "p99, ms"]);
  for (const [format, call] of Object.entries({ JSON: asJson(1000, 30), Arrow: callOf(SQUARED, 1000, 30) })) {
    await repeat(8, WARM_UP_SECONDS, () => server.time(call));
    for (const clients of [1, 8]) {
      const times = await repeat(clients, MEASURED_SECONDS, () => server.time(call));
      printRow([format, count(clients), count(times.length / MEASURED_SECONDS), ...percentiles(times)]);
    }
  }
}

async function residentMegabytes({ url }: Server): Promise<string> {
  await sleep(REST_MS);
  const metrics = await (await fetch(`${url}/metrics`)).text();
  return megabytes(Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1]));
}

async function soak(server: Server): Promise<void> {
  const small = asJson(1000, 30);
  const families = FAMILIES.map((family) => callOf(family, 2000, 10));
  const large = [asJson(100_000, 50), callOf(SQUARED, 100_000, 50)];
  const post = ({ path, type, body }: Call, signal?: AbortSignal): Promise<Response> =>
    fetch(server.url + path, { method: "POST", headers: { "content-type": type }, body: body as BodyInit, signal });

  async function misbehave(): Promise<void> {
    const refusal = await (await post({ ...small, body: small.body.subarray(0, 100_000) })).json();
    if (refusal.status !== 400) throw new Error(`A cut body got status ${refusal.status}.`);
    await post(large[0], AbortSignal.timeout(150)).catch(() => undefined);
    await sleep(2000);
  }

  const kinds: [name: string, clients: number, step: (turn: number) => Promise<unknown>][] = [
    ["1,000 × 30, JSON", 2, () => server.time(small)],
    ["every family in turn, 2,000 rows", 1, (turn) => server.time(families[turn % families.length])],
    ["100,000 × 50, JSON and Arrow", 1, (turn) => server.time(large[turn % large.length])],
    ["a cut body, a hang-up and a pause", 1, misbehave],
  ];
  const mix = (seconds: number): Promise<number[][]> =>
    Promise.all(kinds.map(([, clients, step]) => repeat(clients, seconds, step)));

  const fresh = await residentMegabytes(server);
  await mix(5 * WARM_UP_SECONDS);
  const start = await residentMegabytes(server);
  const times = await mix(SOAK_SECONDS);
  printHeading(`A mixed load for ${SOAK_SECONDS} s`, ["requests", "clients", "done", "p50, ms", "p99, ms"]);
  for (const [i, [name, clients]] of kinds.entries()) {
    printRow([name, count(clients), count(times[i].length), ...percentiles(times[i])]);
  }
  printHeading("Resident memory", ["when", "MB"]);
  printRow(["before any request", fresh]);
  printRow(["at the start, after warming up", start]);
  printRow(["at the end", await residentMegabytes(server)]);
  printRow(["at the peak", megabytes(server.peakBytes())]);
}

console.log(`Node ${process.version} on ${availableParallelism()} × ${cpus()[0].model}, shared with the clients.`);
await withServer(COMMAND, throughput);
await withServer(COMMAND, soak);
