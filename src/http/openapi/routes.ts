import swagger, { type StaticDocumentSpec } from "@fastify/swagger";
import swaggerUi from "@fastify/swagger-ui";
import type { FastifyInstance } from "fastify";
import { openApiDocument } from "./document.ts";

/** The document is given whole, since workers and not Fastify's routes hold the schemas. */
export async function serveReference(app: FastifyInstance): Promise<void> {
  const document = openApiDocument() as StaticDocumentSpec["document"];
  app.get("/openapi.json", async () => document);
  await app.register(swagger, { mode: "static", specification: { document } });
  await app.register(swaggerUi, {
    routePrefix: "/docs",
    theme: { title: "riskblend API" },
    uiConfig: { layout: "BaseLayout", tryItOutEnabled: true },
  });
}
