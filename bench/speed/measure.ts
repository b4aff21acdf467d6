import type { Call, Server } from "./server.ts";

const BUDGET_MS = 1000;
const [FEWEST_TURNS, MOST_TURNS] = [3, 60];

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Each server's median milliseconds. They take turns, after one call each to warm up. */
export async function medianTimes(servers: Server[], call: Call): Promise<number[]> {
  for (const server of servers) await server.time(call);
  const times = servers.map((): number[] => []);
  const deadline = performance.now() + BUDGET_MS * servers.length;
  for (let turn = 0; turn < FEWEST_TURNS || (turn < MOST_TURNS && performance.now() < deadline); turn++) {
    for (const [i, server] of servers.entries()) times[i].push(await server.time(call));
  }
  return times.map(median);
}

export const count = (value: number): string => Math.round(value).toLocaleString("en-US");
export const milliseconds = (value: number): string => (value < 100 ? value.toFixed(1) : count(value));
export const megabytes = (bytes: number): string => count(bytes / 1e6);
export const ratio = (value: number): string => `${value.toFixed(2)}×`;

export function printRow(cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHeading(title: string, [first, ...others]: string[]): void {
  console.log(`\n### ${title}\n`);
  printRow([first, ...others]);
  printRow(["---", ...others.map(() => "---:")]);
}
