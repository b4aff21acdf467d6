// Blends two models, then applies the blend to a new row.
import type { paths } from "./riskblend.js";

type Route = "/v1/aggregate" | "/v1/predict" | "/v1/bounds" | "/v1/plan";
type Request<Path extends Route> = paths[Path]["post"]["requestBody"]["content"]["application/json"];
type Reply<Path extends Route> = paths[Path]["post"]["responses"][200]["content"]["application/json"];

const { RISKBLEND_URL = "http://localhost:3000", RISKBLEND_KEY } = process.env;

async function post<Path extends Route>(path: Path, request: Request<Path>): Promise<Reply<Path>> {
  const response = await fetch(RISKBLEND_URL + path, {
    method: "POST",
    headers: { "content-type": "application/json", ...(RISKBLEND_KEY && { authorization: `Bearer ${RISKBLEND_KEY}` }) },
    body: JSON.stringify(request),
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Reply<Path>;
}

const { weights, risk, model } = await post("/v1/aggregate", {
  samples: { y: [3.1, 0.4, 2.2, 5.0] },
  family: { type: "predictions", candidates: { ridge: [2.9, 0.9, 2.0, 4.4], forest: [3.3, 0.2, 2.6, 5.3] } },
  range: [0, 10],
});
console.log(weights);
console.log(risk.statement);

const { predictions } = await post("/v1/predict", { model, at: { ridge: [1.5], forest: [1.9] } });
console.log(predictions);
