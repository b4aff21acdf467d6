import type { TSchema } from "typebox";
import { AggregateReply } from "../contract/aggregate-reply.ts";
import { AggregateRequest } from "../contract/aggregate-request.ts";
import { BoundsReply, BoundsRequest } from "../contract/bounds.ts";
import type { Limits } from "../contract/limits.ts";
import { PlanReply, PlanRequest } from "../contract/plan.ts";
import { PredictReply, PredictRequest } from "../contract/predict.ts";
import { FAMILIES } from "../families/index.ts";
import { boundLosses } from "./bounds.ts";
import { plan } from "./plan.ts";

export interface Route {
  request: TSchema;
  reply: TSchema;
  /** `request` has passed its schema. */
  answer(request: never, limits: Limits): object;
}

/** Every `POST /v1/<name>`. */
export const ROUTES = {
  aggregate: {
    request: AggregateRequest,
    reply: AggregateReply,
    answer: (request: AggregateRequest, limits) => FAMILIES[request.family.type].aggregate(request, limits),
  },
  predict: {
    request: PredictRequest,
    reply: PredictReply,
    answer: ({ model, at }: PredictRequest): PredictReply => ({ predictions: FAMILIES[model.type].predict(model, at) }),
  },
  bounds: { request: BoundsRequest, reply: BoundsReply, answer: boundLosses },
  plan: { request: PlanRequest, reply: PlanReply, answer: plan },
} satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;
