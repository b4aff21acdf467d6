import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** The Chromium that CHROMIUM names, or else the one on PATH. */
export const launchChromium = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });

/** Waits until the page has finished its work and drawn what it has to show. */
export async function settled(page) {
  await page.locator("#output:not(.working)").waitFor();
  await page.locator("#results:not([hidden]) figure:not(:has(svg))").first().waitFor({ state: "detached" });
}
