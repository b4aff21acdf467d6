import type { Encoded, Job } from "./job.ts";

export function encodeReply(reply: object, _job: Job): Encoded {
  return { contentType: "application/json", body: new TextEncoder().encode(JSON.stringify(reply)) };
}
