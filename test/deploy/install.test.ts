import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { VERSION } from "../../src/version.ts";
import { aggregate } from "../support/call.ts";
import { startService } from "../support/service.ts";

const output = async (command, args, cwd = ".") => (await promisify(execFile)(command, args, { cwd })).stdout.trim();

const SOURCES = {
  "npm pack": async (folder) => {
    await output("npm", ["pack", "--ignore-scripts", "--pack-destination", folder]);
    return `./riskblend-${VERSION}.tgz`;
  },
  // This installs the last commit, not the working tree.
  "a git URL": async () => `git+${pathToFileURL(".")}#${await output("git", ["rev-parse", "HEAD"])}`,
};

test.each(Object.keys(SOURCES))("installed from %s, the command serves the API and the page", async (source) => {
  const folder = mkdtempSync(join(tmpdir(), "riskblend-install-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "package.json"), "{}");
  await output("npm", ["install", "--prefer-offline", "--no-audit", await SOURCES[source](folder)], folder);

  const command = join(folder, "node_modules/.bin/riskblend");
  expect(await output(command, ["--version"], folder)).toBe(VERSION);
  expect(await output(command, ["--help"], folder)).toMatch(/--port.*--host.*API_KEYS/s);

  const overridden = { PORT: "not a port", HOST: "" };
  const service = await startService(overridden, [command, "--port", "0", "--host", "127.0.0.1"], folder);
  onTestFinished(service.stop);
  const request = JSON.parse(readFileSync("examples/flights-delay.json", "utf8"));
  expect(await (await service.post("/v1/aggregate", request)).json()).toEqual(await aggregate(request));

  const page = await (await service.get("/")).text();
  const assets = [...page.matchAll(/<(?:script|link)[^>]* (?:src|href)="(?!data:)\.?\/?([^"]+)"/g)].map(
    ([, path]) => path,
  );
  expect(assets.length).toBeGreaterThan(0);
  for (const path of [...assets, "docs", "openapi.json"]) expect((await service.get(`/${path}`)).status).toBe(200);
});
