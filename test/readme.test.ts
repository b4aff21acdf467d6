import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { answer } from "./tables/support.ts";

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");

test("the README's call gets the reply that it shows", async () => {
  const readme = read("README.md");
  const [, route, file] = readme.match(/curl 'localhost:3000\/v1\/(.*?)'[^@]*@(\S+)/);
  const reply = await answer(route, read(file), { contentType: "text/csv" });
  const rounded = JSON.stringify(reply, (_, value) => (typeof value === "number" ? Number(value.toFixed(2)) : value));
  expect(JSON.parse(rounded)).toMatchObject(JSON.parse(readme.match(/```json(.*?)```/s)[1]));
});
