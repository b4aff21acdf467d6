import type { AggregateRequest } from "../../contract/aggregate-request.ts";
import { DEFAULT_DELTA, DEFAULT_DRAWS } from "../../contract/building-blocks.ts";
import { unprocessable } from "../../contract/problem.ts";
import { refuseUnused } from "../family.ts";

export interface Options {
  certificate: "rademacher" | "holdout" | "none";
  holdoutShare: number;
  delta: number;
  signVectors: number;
}

const CONTEXT = "for a concept family";

function refuseOtherThan(value: string | undefined, only: string, field: string): void {
  if (value !== undefined && value !== only)
    throw unprocessable(`\`${field}\` is "${value}", but a concept family takes only "${only}". Leave it out.`);
}

export function readOptions(request: AggregateRequest): Options {
  refuseUnused(request, ["quantile", "floor", "range", "temperature", "prior", "baseline"], CONTEXT);
  refuseUnused(request.samples, ["fold"], CONTEXT);
  if (request.samples.group !== undefined)
    throw unprocessable("A concept family needs independent rows, so it takes no `group`. Send one row of each group.");
  refuseOtherThan(request.loss, "zero-one", "loss");
  refuseOtherThan(request.method, "erm", "method");

  const { certificate = request.design === "fixed" ? "none" : "rademacher" } = request;
  if (certificate !== "rademacher" && certificate !== "holdout" && certificate !== "none")
    throw unprocessable(`The "${certificate}" certificate is not valid ${CONTEXT}. Use "rademacher" or "holdout".`);
  if (request.design === "fixed" && certificate !== "none")
    throw unprocessable(`The "${certificate}" certificate is not valid for a fixed design. Leave \`certificate\` out.`);
  if (certificate !== "holdout") refuseUnused(request, ["holdoutShare"], 'without `certificate: "holdout"`');

  const { holdoutShare = 0.5, delta = DEFAULT_DELTA, draws = DEFAULT_DRAWS } = request;
  return { certificate, holdoutShare, delta, signVectors: draws };
}
