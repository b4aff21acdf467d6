import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { workerData } from "node:worker_threads";
import { move, transferableSymbol, valueSymbol } from "piscina";
import { Problem } from "../contract/problem.ts";
import type { Job, Outcome } from "./job.ts";
import { runJob } from "./run.ts";

export { warmUp } from "./warm-up.ts";

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");

/** An idle thread allocates nothing, so nothing else would prompt it to free what a large job left. */
function giveMemoryBack(): void {
  const { used_heap_size, external_memory } = getHeapStatistics();
  if (used_heap_size + external_memory > workerData.keptBytes) collectGarbage();
}

/** The entry point of a worker thread. */
export default async function work(job: Job): Promise<Outcome | object> {
  try {
    const reply = await runJob(job);
    return move({ [transferableSymbol]: [reply.body.buffer], [valueSymbol]: reply } as never);
  } catch (error) {
    if (error instanceof Problem) return { status: error.status, detail: error.message };
    throw error;
  } finally {
    setImmediate(giveMemoryBack);
  }
}
