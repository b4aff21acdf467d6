import type { FastifyInstance } from "fastify";
import type { Registry } from "prom-client";
import { Problem } from "../contract/problem.ts";

/** Probes and metrics. They need no key, and no worker. */
export function addOperatorRoutes(app: FastifyInstance, registry: Registry, stopping?: AbortSignal): void {
  app.get("/health", async () => ({ status: "ok" }));
  app.get("/ready", async () => {
    if (stopping?.aborted) throw new Problem(503, "The service is shutting down.");
    return { status: "ok" };
  });
  app.get("/metrics", (_request, reply) => {
    reply.type(registry.contentType);
    return registry.metrics();
  });
}
