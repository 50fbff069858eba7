// Drives the page that tests/cli/test_diff.py writes: parse tripled, and one function is gone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser } from "./browser";

void test("the differential flame graph", async (context) => {
  const browser = await launchBrowser();
  context.after(() => browser.close());
  const page = await browser.newPage();
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(pathToFileURL("diff.html").href);

  const canvas = page.locator(".flame canvas");
  await canvas.waitFor();
  const width = await canvas.evaluate((element) => element.clientWidth);
  const leaf = (share: number) => ({ x: Math.round(width * share), y: 42 });
  const colourAt = (share: number) =>
    canvas.evaluate((element: HTMLCanvasElement, { x, y }) => {
      return [...(element.getContext("2d")?.getImageData(x, y, 1, 1).data ?? [])];
    }, leaf(share));
  const hue = async (share: number) => {
    while (!(await colourAt(share))[3]) await page.waitForTimeout(20);
    const [red, , blue] = await colourAt(share);
    return Math.abs(red - blue) < 20 ? "grey" : red > blue ? "red" : "blue";
  };
  assert.deepEqual([await hue(0.3), await hue(0.7)], ["red", "grey"]);
  await canvas.hover({ position: leaf(0.3) });
  assert.match(await page.innerText("#tooltip"), /^parse.*300 ms → 900 ms, 3.00×/s);
  assert.deepEqual((await page.locator("td.name").allInnerTexts()).slice(0, 2), [
    "parse",
    "</script><img src=x onerror=alert(1)>",
  ]);

  await page.getByRole("link", { name: "Before" }).click();
  await page.locator('[aria-current]:text("Before")').waitFor();
  assert.equal(await hue(0.95), "blue");
  await canvas.click({ position: leaf(0.1) });
  await page.locator('.status :text("draw")').waitFor();
  assert.match(await page.innerText(".status"), /400 ms → 390 ms, within noise/);
  assert.deepEqual(errors, []);
});
