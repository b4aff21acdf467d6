import { createHash } from "node:crypto";
import { withWorkspace } from "./workspace.ts";

const CHUNK = 2048;

/** The default seed: a hash of the parsed numbers, so that sorted files of one length are not all shuffled alike. */
export function seedOf(columns: readonly Float64Array[]): number {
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
