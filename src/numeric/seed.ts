import { createHash, randomInt } from "node:crypto";
import { withWorkspace } from "./workspace.ts";

const CHUNK = 2048;

const FEW_RUNS = 8;

/** Whether the rows are a few runs of equal rows, as a sorted file of labels is. A longer column holds several in a row. */
function isFewRuns(columns: readonly Float64Array[]): boolean {
  const rows = columns[0].length;
  const starts = new Set([0]);
  for (const column of columns) {
    for (let at = 1; at < column.length; at++) {
      if (!Object.is(column[at], column[at - 1]) && starts.add(at % rows).size > FEW_RUNS) return false;
    }
  }
  return starts.size > 1 && 2 * starts.size <= rows;
}

/**
 * The default seed: a hash of the parsed numbers, so that sorted files of one length are not all shuffled alike. A hash
 * passes for chance only among many possible files. A few runs have so few that one unlucky split would break a bound's
 * coverage, so they get a fresh seed.
 */
export function seedOf(columns: readonly Float64Array[]): number {
  if (isFewRuns(columns)) return randomInt(2 ** 32);
  return withWorkspace(16 * CHUNK, (workspace) => {
    const state = workspace.integers(8).fill(1);
    const chunk = workspace.floats(CHUNK);
    for (const column of columns) {
      for (let start = 0; start < column.length; start += CHUNK) {
        const part = column.subarray(start, start + CHUNK);
        chunk.set(part);
        workspace.kernels.hashNumbers(state.byteOffset, chunk.byteOffset, part.length);
      }
    }
    return createHash("sha256").update(state).digest().readUInt32LE();
  });
}
