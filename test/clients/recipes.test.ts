import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { startService } from "../support/service.ts";

const KEY = "a-key-for-the-client-recipes";
const service = await startService({ API_KEYS: KEY });
afterAll(() => service.stop());

async function run(command, ...args) {
  const env = { ...process.env, RISKBLEND_URL: service.url, RISKBLEND_KEY: KEY, NO_COLOR: "1" };
  return (await promisify(execFile)(command, args, { env })).stdout.trim().split("\n");
}

test("the Python recipe predicts what the same rows give as JSON", async () => {
  const lines = await run(process.env.PYTHON ?? "python3", "examples/clients/blend.py");

  const { samples, family, range } = JSON.parse(readFileSync("examples/flights-delay.json", "utf8"));
  const cut = (...ends) =>
    Object.fromEntries(Object.entries(family.candidates).map(([name, column]) => [name, column.slice(...ends)]));
  const request = {
    samples: { y: samples.y.slice(0, -3) },
    family: { ...family, candidates: cut(0, -3) },
    at: cut(-3),
    loss: "absolute",
    range,
  };
  const wanted = await (await service.post("/v1/aggregate", request, { authorization: `Bearer ${KEY}` })).json();
  expect(lines.at(-2)).toBe(wanted.risk.statement);
  expect(JSON.parse(lines.at(-1))).toEqual(wanted.predictions);
});

test("the TypeScript recipe compiles against the generated types, and runs", async () => {
  await run("npx", "openapi-typescript", "openapi/openapi.json", "-o", "examples/clients/riskblend.d.ts");
  await run(
    "npx",
    "tsc",
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "examples/clients/blend.ts",
  );
  const lines = await run("npx", "tsx", "examples/clients/blend.ts");
  expect(lines.at(-2)).toContain("With probability at least 95%");
  expect(JSON.parse(lines.at(-1))).toEqual([expect.toSatisfy((blend) => blend >= 1.5 && blend <= 1.9)]);
});

test.each(["blend.py", "blend.ts"])("docs/clients.md shows %s as it is", (name) => {
  expect(readFileSync("docs/clients.md", "utf8")).toContain(readFileSync(`examples/clients/${name}`, "utf8"));
});
