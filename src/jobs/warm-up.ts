import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { DEFAULT_LIMITS } from "../contract/limits.ts";
import { Random } from "../numeric/random.ts";
import { runJob } from "./run.ts";

const [ROWS, CANDIDATES, ROUNDS] = [600, 16, 30];

/** One default blend in each common format: its content type, query and body. */
function sampleRequests(): [string, string, Uint8Array][] {
  const random = new Random(1, "warm-up");
  const near = (value: number): number => Number((value + random.uniform()).toFixed(4));
  const y = Array.from({ length: ROWS }, () => near(random.uniform()));
  const candidates = Object.fromEntries(
    Array.from({ length: CANDIDATES }, (_, j) => [j, y.map((value) => near(value - 0.5))]),
  );
  const columns: Record<string, number[]> = { y, ...candidates };
  const json = JSON.stringify({ samples: { y }, family: { type: "predictions", candidates }, range: [0, 2] });
  const csv = [Object.keys(columns), ...y.map((_, i) => Object.values(columns).map((column) => column[i]))].join("\n");
  return [
    ["application/json", "", Buffer.from(json)],
    ["text/csv", "range=0,2", Buffer.from(csv)],
    ["application/vnd.apache.arrow.stream", "range=0,2", tableToIPC(tableFromArrays(columns), {}) as Uint8Array],
  ];
}

/** Gets the common path compiled, so that the first users do not wait for that. A broken install fails here. */
export async function warmUp(): Promise<void> {
  const requests = sampleRequests();
  for (let round = 0; round < ROUNDS; round++) {
    for (const [contentType, query, body] of requests) {
      await runJob({ route: "aggregate", body: new Uint8Array(body), query, contentType, limits: DEFAULT_LIMITS });
    }
  }
}
