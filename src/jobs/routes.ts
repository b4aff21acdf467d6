import type { AggregateRequest } from "../contract/aggregate-request.ts";
import { ENDPOINTS, type Endpoint, type RouteName } from "../contract/endpoints.ts";
import type { Limits } from "../contract/limits.ts";
import type { PredictReply, PredictRequest } from "../contract/predict.ts";
import { FAMILIES } from "../families/index.ts";
import { boundLosses } from "./answers/bounds.ts";
import { plan } from "./answers/plan.ts";

export interface Route extends Endpoint {
  /** `request` has passed its schema. */
  answer(request: never, limits: Limits): object;
}

/** What a worker does for each endpoint. The main thread needs the schemas alone, and never loads this. */
export const ROUTES: Record<RouteName, Route> = {
  aggregate: {
    ...ENDPOINTS.aggregate,
    answer: (request: AggregateRequest, limits) => FAMILIES[request.family.type].aggregate(request, limits),
  },
  predict: {
    ...ENDPOINTS.predict,
    answer: ({ model, at }: PredictRequest): PredictReply => ({ predictions: FAMILIES[model.type].predict(model, at) }),
  },
  bounds: { ...ENDPOINTS.bounds, answer: boundLosses },
  plan: { ...ENDPOINTS.plan, answer: plan },
};
