import { Problem, tooLarge } from "../contract/problem.ts";

const POLL_MS = 25;

// A stopped thread takes a moment to free its memory, and no other job should pay for that.
const SETTLE_MS = 2000;

/**
 * Stops the job with the largest body when the process outgrows its memory. A thread's own heap limit would not do:
 * it misses typed arrays, and reaching it inside one large allocation aborts the whole process.
 */
export class MemoryWatch {
  private readonly limitBytes: number;
  private readonly bodyBytes = new Map<AbortController, number>();
  private timer?: NodeJS.Timeout;
  private settledAt = 0;

  constructor(limitBytes: number) {
    this.limitBytes = limitBytes;
  }

  add(job: AbortController, bodyBytes: number): void {
    this.bodyBytes.set(job, bodyBytes);
    this.timer ??= setInterval(() => this.check(), POLL_MS).unref();
  }

  remove(job: AbortController): void {
    this.bodyBytes.delete(job);
  }

  private check(): void {
    if (this.bodyBytes.size === 0) {
      clearInterval(this.timer);
      this.timer = undefined;
    } else if (performance.now() > this.settledAt && process.memoryUsage.rss() > this.limitBytes) {
      this.settledAt = performance.now() + SETTLE_MS;
      const [largest] = [...this.bodyBytes].reduce((most, next) => (next[1] > most[1] ? next : most));
      largest.abort(
        this.bodyBytes.size === 1
          ? tooLarge("The job ran out of memory. Send fewer rows or columns, or send the table as Arrow.")
          : new Problem(503, "There is not enough memory for this job beside the others. Send it again."),
      );
    }
  }
}
