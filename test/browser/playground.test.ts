import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { afterAll, afterEach, expect, onTestFinished, test } from "vitest";
import { draws, times } from "../support/random.ts";
import { startService } from "../support/service.ts";
import { launchChromium, settled } from "./chromium.ts";

const browser = await launchChromium();
const service = await startService();
let page: Page;
let faults = [];

afterAll(() => Promise.all([browser.close(), service.stop()]));
afterEach(async () => {
  await page.close();
  expect(faults).toEqual([]);
});

async function open(url = service.url, width = 1280) {
  page = await browser.newPage({ viewport: { width, height: 800 } });
  page.setDefaultTimeout(20_000);
  faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().includes(url) || faults.push(request.url()));
  // Chromium logs each refused request, which some tests ask for.
  page.on("console", (message) => message.text().startsWith("Failed to load resource") || faults.push(message.text()));
  await page.goto(url);
  await settled(page);
}

async function press(name) {
  await page.getByRole("button", { name }).click();
  await settled(page);
}

async function upload(text, name = "mine.csv") {
  await page.setInputFiles("#file", { name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await settled(page);
}

async function downloaded(name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return readFileSync(await file.path(), "utf8");
}

const chartTitles = () => page.locator("figure:has(svg) h2").allTextContents();
const text = (selector) => page.locator(selector).textContent();
const random = draws("playground");
const csv = (header, row, rows = 200) => [header, ...times(rows, () => row(random.uniform()))].join("\n");
const twoModels = (header) => csv(header, (y) => [y, y + 0.1 * random.normal(), y + 0.1 * random.normal()]);

test.each([
  ["Flight delays", ["The blend against the target", "Weights"]],
  ["Noisy signal", ["Fitted curve", "Weights"]],
  ["Three modes", ["Fitted density", "Weights"]],
  ["Chip test", ["Fitted region"]],
])("the example %s is certified and drawn", async (example, charts) => {
  await open();
  await press(example);
  expect(await chartTitles()).toEqual([...charts, "Risks", "Local Rademacher bound"]);
  const [, bound] = /is at most (-?[\d.]*\d)/.exec(await text("#statement"));
  expect(await text("#figures")).toContain(`≤ ${bound.replace("-", "−")}`);
});

test.each([
  ["stumps", "Fitted rule"],
  ["intervals", "Fitted rule"],
  ["boxes", "Fitted region"],
  ["convex", "Fitted region"],
])("%s runs on a file with named classes", async (task, chart) => {
  await open();
  await upload(csv("result,a,b", (a) => [a > 0.4 ? "pass" : "fail", a, random.uniform()]));
  await page.getByLabel("Task").selectOption(task);
  await page.getByLabel("Classes, if not").fill("fail, pass");
  for (const [index, limit] of (await page.locator("[name=domain]:enabled").all()).entries())
    await limit.fill(String(index % 2));
  await press("Run");
  expect(await text("#error")).toBe("");
  expect((await chartTitles())[0]).toBe(chart);
});

test("names stay text, on the page and in the curl command, which gives the same model", async () => {
  const [markup, fileName] = ["<img src=x>", "it's $(touch made) here.csv"];
  const table = csv(`"y'; touch made #",${markup},b,"left, out"`, (y) => [y, y + 0.1 * random.normal(), 0.5, y]);
  await open();
  await upload(table, fileName);
  await page.getByRole("checkbox", { name: "left, out" }).uncheck();
  await press("Run");
  expect(await page.locator("figure", { hasText: "Weights" }).textContent()).toContain(markup);
  expect(await page.locator("main img").count()).toBe(0);

  const cwd = mkdtempSync(join(tmpdir(), "playground-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, fileName), table);
  const { stdout } = await promisify(execFile)("sh", ["-c", await text("#curl")], { cwd });
  const reply = JSON.parse(stdout);
  expect(readdirSync(cwd)).toEqual([fileName]);
  expect(Object.keys(reply.weights)).toEqual([markup, "b"]);
  expect(JSON.parse(await downloaded("Download model"))).toEqual(reply.model);
  const [, ...rows] = (await downloaded("Download predictions")).trim().split(/\r?\n/);
  expect(rows.map(Number)).toEqual(reply.predictions);
});

test("a dropped file is read as the service reads it, and inherits no limits", async () => {
  await open();
  const table = `Validation run\n\n${twoModels("y,a,b").replaceAll(",", ";").replaceAll(".", ",")}`;
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], "dropped.csv"));
    return transfer;
  }, table);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await settled(page);
  await press("Run");
  expect(await text("#source")).toContain("dropped.csv, 200 rows");
  expect(await page.locator("figure").first().locator("circle").count()).toBe(200);
  expect(await text("#figures")).toContain("on a capped loss");
});

test("a decimal mark that the file leaves open can be chosen", async () => {
  await open();
  await upload(csv("y;a;b", (y) => [y, y / 2, 0.5].map((value) => (1 + value).toFixed(3)).join(";")));
  await press("Run");
  expect(await text("#error")).toContain("decimal=point or decimal=comma");
  await page.getByLabel("Decimal mark").selectOption("point");
  await press("Run");
  expect(await text("#curl")).toContain("decimal=point");
  expect(await page.locator("figure").first().locator("circle").count()).toBe(200);
});

test("the predictions that are downloaded are the shown model's, also when the seed was drawn afresh", async () => {
  await open();
  await upload(["y,a,b", ...times(60, (row) => (row < 25 ? "0,0.2,-0.1" : "1,1.1,1.3"))].join("\n"));
  await press("Run");
  const { weights } = JSON.parse(await downloaded("Download model"));
  const [, first] = (await downloaded("Download predictions")).split("\n");
  expect(Number(first)).toBeCloseTo(0.2 * weights.a - 0.1 * weights.b, 12);
});

test("a column of groups is used as such, and not offered as a candidate", async () => {
  await open();
  await upload(csv("y,a,b,group", (y) => [y, y + 0.1 * random.normal(), 0.5, random.below(40)]));
  expect(await page.getByRole("checkbox").count()).toBe(2);
  await press("Run");
  expect(await text("#statement")).toContain("group");
});

test("a density may be of any column, whatever else the file holds", async () => {
  await open();
  await page.getByLabel("Task").selectOption("density");
  for (const column of ["forest", "y"]) {
    await page.getByLabel("Horizontal axis").selectOption(column);
    await press("Run");
    expect([await text("#error"), (await chartTitles())[0]]).toEqual(["", "Fitted density"]);
  }
});

test("probabilities of classes are blended, and a long list of models is cut short", async () => {
  await open();
  const names = times(40, (j) => `model ${j}`);
  await upload(
    csv(`y,${names}`, (p) => [random.coin(p) ? "yes" : "no", ...names.map(() => (p + random.uniform()) / 2)]),
  );
  await page.getByRole("combobox", { name: "Loss" }).selectOption("log");
  await page.getByLabel("Classes, positive last").fill("no,yes");
  await press("Run");
  expect(await chartTitles()).toEqual(["Weights", "Risks", "Local Rademacher bound"]);
  expect(await text("#charts")).toContain("The 10 largest of 40 are shown");
});

test("a large file is fitted whole, and the plot says that it shows the start", async () => {
  await open();
  await upload(csv("y,a,b", (y) => [y, y + 0.1 * random.normal(), y / 2], 100_000));
  await press("Run");
  expect(await text("#charts")).toContain("3,000 rows from the start of the file");
  expect((await downloaded("Download predictions")).trim().split("\n")).toHaveLength(100_001);
});

test("errors are shown in words, in place of the old results", async () => {
  await open();
  await page.getByLabel("Highest possible target").fill("10");
  expect(await text("#status")).toContain("The options have changed");
  await press("Run");
  expect(await text("#error")).toMatch(/row \d+ is \d+, outside range/);
  expect(await page.locator("#results").isVisible()).toBe(false);

  await page.route("**/v1/aggregate*", (route) => route.abort());
  await press("Run");
  expect(await text("#error")).toContain("could not be reached");

  await upload("");
  expect(await text("#error")).toContain("The table is empty");
  await press("Run");
  expect(await text("#error")).toContain("Choose a CSV file");
});

test("it shows that it is working, and a newer request replaces a slow one", async () => {
  await open();
  await page.route("**/v1/aggregate?*absolute*", () => {});
  await page.getByRole("button", { name: "Run" }).click();
  expect(await text("#status")).toBe("Working…");
  await press("Three modes");
  expect([await text("#status"), await text("#error"), (await chartTitles())[0]]).toEqual(["", "", "Fitted density"]);
});

test("an API key is asked for, sent, and kept out of the command", async () => {
  const key = "a-key-for-the-playground";
  const guarded = await startService({ API_KEYS: key });
  onTestFinished(() => guarded.stop());
  await open(guarded.url);
  expect(await text("#error")).toContain("needs a valid API key");
  await page.keyboard.type(key);
  await press("Noisy signal");
  expect((await chartTitles())[0]).toBe("Fitted curve");
  expect(await text("#curl")).toContain("Bearer $RISKBLEND_KEY");
  expect(await text("#curl")).not.toContain(key);
});

test("the keyboard reaches every control, and runs an example", async () => {
  await open();
  const controls = await page.locator(":is(a, button, input, select):visible").count();
  const reached = [];
  for (let step = 0; step < controls; step++) {
    await page.keyboard.press("Tab");
    reached.push(await page.evaluate(() => document.activeElement.textContent));
  }
  expect(reached.slice(-3)).toEqual(["Download model", "Download predictions", "the data file"]);
  await page.getByRole("button", { name: "Three modes" }).press("Enter");
  await settled(page);
  expect((await chartTitles())[0]).toBe("Fitted density");
});

test("nothing overflows a narrow screen, even with long names", async () => {
  await open(service.url, 340);
  await upload(twoModels(`y,${"a".repeat(200)},${"b".repeat(200)}`));
  await press("Run");
  expect(await chartTitles()).toContain("Weights");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
});
