import type { RouteName } from "../contract/endpoints.ts";
import type { Limits } from "../contract/limits.ts";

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

/** What a worker hands back. A `Problem` would lose its class and status on the way between threads. */
export type Outcome = Encoded | { status: number; detail: string };
