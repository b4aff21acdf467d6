import type { Job } from "./job.ts";
import { ROUTES } from "./routes.ts";
import { validate } from "./validate.ts";

/** From bytes to a request that has passed its route's schema. */
export async function decodeRequest(job: Job): Promise<unknown> {
  const request: unknown = JSON.parse(new TextDecoder().decode(job.body));
  validate(ROUTES[job.route].request, request);
  return request;
}
