// Runs in the folder of pages that tests/cli/test_page.py wrote.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { launchBrowser } from "./browser";
import { report, Tab } from "./tab";

const markup = "</script><img src=x onerror=alert(1)>&amp;";

const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(2)}%`;

/** Checks the function table against `report`, and returns how many totals are lower bounds. */
async function matchReport(tab: Tab, recording: string, ...flags: string[]): Promise<number> {
  const { period, rows } = report(recording, "--children", ...flags);
  const shown = await tab.rows("table.functions");
  assert(shown.length > 1);
  for (const [self, , samples, total, name] of shown) {
    const expected = rows.filter((row) => row.symbol + (row.inlined ? " (inlined)" : "") === name);
    if (expected.length > 1) continue;
    const [row] = expected;
    assert.deepEqual(
      [name, self, +samples.replace(/,/g, "")],
      [name, percent(row.period, period), row.samples],
    );
    const exact = percent(row.total_period, period);
    if (total.startsWith("≥")) assert(parseFloat(total.slice(1)) <= parseFloat(exact));
    else assert.deepEqual([name, total], [name, exact]);
  }
  return shown.filter(([, , , total]) => total.startsWith("≥")).length;
}

async function fromDipToInstructions(tab: Tab): Promise<void> {
  const { page } = tab;
  assert.equal(
    await tab.change(async () => page.mouse.click(...(await tab.onTimeline(0.37)))),
    "#1",
  );
  assert.equal(await tab.text(".breakdown h2"), "Second 1");
  assert.equal(await tab.click(".second.chosen .processes a"), "#1.feeder");
  assert.equal((await tab.rows(".top-functions"))[0][1], "decode_batch");

  assert.match(
    await tab.click(".top-functions a"),
    /^#code\?from=1&to=2&process=feeder&fn=decode_batch$/,
  );
  assert.match(await tab.text(".source [data-reveal]"), /<\/script><b>the hot line/);
  assert((await page.locator(".arrows .loop").count()) > 0);
  const shares = await page.locator(".assembly .code-rows .share").allTextContents();
  assert(Math.abs(shares.reduce((sum, share) => sum + (parseFloat(share) || 0), 0) - 100) < 0.2);
  assert.equal(await tab.text(".embeds"), "This page embeds source code");

  assert.equal(await tab.change(() => page.goBack()), "#1.feeder");
  assert.equal(await tab.change(() => page.goBack()), "#1");
}

async function idleCauses(tab: Tab): Promise<void> {
  const names = async (count: number) =>
    (await tab.rows(".causes")).slice(0, count).map((row) => row[3].split("waits")[0]);
  assert.deepEqual((await names(2)).sort(), ["decode_batch", "fetch_batch"]);
  assert(!(await names(15)).includes("watch"));
  assert.match(await tab.text("main"), /gpu\.csv is lined up by its timestamps/);
  await tab.go("#idle?from=3.2&to=3.8");
  assert.deepEqual(await names(1), ["fetch_batch"]);
}

async function rangesMatchReport(tab: Tab): Promise<void> {
  const { mouse } = tab.page;
  await matchReport(tab, "feeder.data");
  const hash = await tab.change(async () => {
    await mouse.move(...(await tab.onTimeline(0.15)));
    await mouse.down();
    await mouse.move(...(await tab.onTimeline(0.4)));
    await mouse.up();
  });
  const [, from, to] = /^#functions\?from=([\d.]+)&to=([\d.]+)$/.exec(hash) ?? [];
  await matchReport(tab, "feeder.data", "--time", `+${from},+${(+to - 1e-9).toFixed(9)}`);
  await tab.go("#functions?fn=decode_batch");
  assert.equal((await tab.rows(".callers"))[0][1], "main");
}

async function keyboardAlone(tab: Tab): Promise<void> {
  const { keyboard } = tab.page;
  assert.equal(await tab.press("3"), "#seconds");
  assert.equal(await tab.press("ArrowRight"), "#0");
  assert.equal(await tab.press("ArrowRight"), "#1");
  assert.equal(await tab.press("4"), "#flame?from=1&to=2");
  await tab.page.locator(".flame").focus();
  await keyboard.press("ArrowDown");
  assert.match(await tab.press("Enter"), /zoom=1/);
  assert.equal(await tab.page.locator(".status a").getAttribute("title"), markup);
  assert.equal(await tab.press("Escape"), "#flame");
  await keyboard.press("/");
  await keyboard.type("::D");
  assert.equal(await tab.text(".found"), "100.00% match");
  await tab.page.locator("input").blur();
  await tab.press("t");
  assert.equal(await tab.page.locator("html").getAttribute("data-theme"), "dark");
}

async function namesStayText(tab: Tab): Promise<void> {
  assert.equal(await tab.page.title(), `${markup} · hotline`);
  assert.equal(await tab.text("h1"), markup);
  const hash = await tab.click(".second .processes a");
  assert.equal(hash, `#0.${encodeURIComponent("a.b/%?#<i> é")}`);
  assert.deepEqual((await tab.rows(".top-functions"))[0].slice(0, 2), ["100.00%", "a<…>::d"]);
  await tab.press("f");
  assert.equal((await tab.rows(".top-functions"))[0][1], "a<b<c>>::d");
  for (const view of [
    "summary",
    "timeline",
    "idle",
    "flame?direction=up",
    "functions",
    "code",
    "99.%",
  ]) {
    await tab.go(`#${view}`);
    assert.equal(await tab.page.locator("img, i").count(), 0);
  }
}

async function foldedPathsKeepTheirWeight(tab: Tab): Promise<void> {
  assert.equal(await matchReport(tab, "varied.txt"), 0);
  await tab.go("#functions?from=1&to=2&sort=total");
  assert((await matchReport(tab, "varied.txt", "--time", "+1,+1.9999999")) > 0);
  assert.deepEqual((await tab.rows("table.functions"))[0].slice(3, 5), ["100.00%", "main"]);
}

async function inlinedFrames(tab: Tab): Promise<void> {
  await matchReport(tab, "inlined.txt");
  assert.equal((await tab.rows("table.functions")).length, 5);
  assert.equal(await tab.text(".function-title"), "get");
  await tab.go("#functions?fn=scan");
  assert.deepEqual(await tab.rows(".callers"), [["100.0%", "parse"]]);
  assert.deepEqual(await tab.rows(".callees"), [["100.0%", "get (inlined)"]]);
}

async function anHour(tab: Tab): Promise<void> {
  assert.deepEqual((await tab.rows(".top-functions"))[0], ["100.00%", "minute59", "app", "3"]);
  await tab.go("#summary");
  assert.match(await tab.text(".tiles"), /10,800 samples/);
}

async function ipcAndCycles(tab: Tab): Promise<void> {
  const covered = (await tab.page.locator(".code-rows .ipc").allTextContents()).filter(Boolean);
  assert(covered.length > 3);
  assert.deepEqual(new Set(covered), new Set([(covered.length / 20).toFixed(2)]));
  assert.deepEqual(
    (await tab.page.locator(".code-rows .cycles").allTextContents()).filter(Boolean),
    ["20.0"],
  );
}

async function logAlone(tab: Tab): Promise<void> {
  assert.deepEqual((await tab.rows(".series"))[0].slice(1, 5), ["%", "0", "55", "100"]);
  await tab.go("#summary?from=1&to=3");
  assert.deepEqual((await tab.rows(".series"))[0].slice(2, 5), ["0", "20", "40"]);
  await tab.go("#seconds");
  assert.deepEqual(await tab.page.locator(".gpu-load").allTextContents(), [
    "80%",
    "0%",
    "40%",
    "–",
    "100%",
  ]);
  for (const view of ["timeline", "idle", "flame", "functions", "code"]) await tab.go(`#${view}`);
}

async function withoutTimes(tab: Tab): Promise<void> {
  assert.deepEqual(
    (await tab.rows(".top-functions")).map((row) => row.slice(0, 2)),
    [
      ["75.00%", "parse"],
      ["25.00%", "draw"],
    ],
  );
  assert.deepEqual(await tab.page.locator(".tabs a").allTextContents(), [
    "Summary",
    "Flame graph",
    "Functions",
  ]);
}

async function withoutSource(tab: Tab): Promise<void> {
  assert.equal(await tab.page.locator(".embeds").count(), 0);
  assert.doesNotMatch(await tab.text("main"), /the hot line/);
  assert((await tab.page.locator(".assembly .code-row").count()) > 5);
}

const visits: [string, (tab: Tab) => Promise<void>][] = [
  ["feeder.html", fromDipToInstructions],
  ["feeder.html#idle", idleCauses],
  ["feeder.html#functions", rangesMatchReport],
  ["no-source.html#code?fn=decode_batch", withoutSource],
  ["branches.html#code", ipcAndCycles],
  ["markup.html", keyboardAlone],
  ["markup.html#seconds", namesStayText],
  ["varied.html#functions", foldedPathsKeepTheirWeight],
  ["inlined.html#functions?fn=get", inlinedFrames],
  ["hour.html#3599.app", anHour],
  ["log.html", logAlone],
  ["folded.html", withoutTimes],
];

test("the page", async (context) => {
  const browser = await launchBrowser();
  for (const [address, use] of visits) {
    const skip =
      /^(feeder|no-source)/.test(address) &&
      !existsSync("feeder.data") &&
      "recording is not allowed here";
    await context.test(use.name, { skip }, () => Tab.visit(browser, address, use));
  }
  await browser.close();
});
