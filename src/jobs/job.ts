import type { Limits } from "../contract/limits.ts";
import type { RouteName } from "./routes.ts";

/** One HTTP request as a worker receives it: nothing is parsed yet. */
export interface Job {
  route: RouteName;
  body: Uint8Array;
  /** The query string, without its question mark. */
  query: string;
  contentType?: string;
  contentEncoding?: string;
  accept?: string;
  limits: Limits;
}

export interface Encoded {
  contentType: string;
  body: Uint8Array;
}
