// A page in a browser tab, as its user sees it. It fails on any error, dialog or request.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";

export class Tab {
  private constructor(readonly page: Page) {}

  static async visit(
    browser: Browser,
    address: string,
    use: (tab: Tab) => Promise<void>,
  ): Promise<void> {
    const [file, hash = ""] = address.split(/(?=#)/);
    const url = pathToFileURL(file).href;
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    page.setDefaultTimeout(60_000);
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("dialog", (dialog) => void (faults.push(dialog.message()), dialog.dismiss()));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    try {
      await page.goto(url + hash);
      await page.locator("main > *").waitFor();
      await use(new Tab(page));
    } finally {
      await page.close();
      assert.deepEqual(faults, []);
    }
  }

  /** Does something that changes the address, and waits until that is drawn. */
  async change(act: () => Promise<unknown>): Promise<string> {
    const view = await this.page.locator("main > *").elementHandle();
    await act();
    await view?.waitForElementState("hidden");
    await this.page.evaluate(
      () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))),
    );
    return this.page.evaluate(() => location.hash);
  }

  go(hash: string): Promise<string> {
    return this.change(() => this.page.evaluate((to) => (location.hash = to), hash));
  }

  click(selector: string): Promise<string> {
    return this.change(() => this.page.locator(selector).first().click());
  }

  press(key: string): Promise<string> {
    return this.change(() => this.page.keyboard.press(key));
  }

  async text(selector: string): Promise<string> {
    return (await this.page.locator(selector).first().textContent()) ?? "";
  }

  /** The cells of each row of a table. */
  rows(selector: string): Promise<string[][]> {
    const cellsOf = (rows: Element[]) =>
      rows.map((row) => [...row.children].map((cell) => cell.textContent ?? ""));
    return this.page.locator(`${selector} tbody tr`).evaluateAll(cellsOf);
  }

  /** A point in the timeline's first row, at a fraction of its width. */
  async onTimeline(fraction: number): Promise<[number, number]> {
    const box = await this.page.locator(".rows canvas").first().boundingBox();
    assert(box);
    return [box.x + box.width * fraction, box.y + box.height / 2];
  }
}

export interface ReportRow {
  symbol: string;
  inlined: boolean;
  samples: number;
  period: number;
  total_period: number;
}

/** The first event of `hotline report`, by function. */
export function report(
  recording: string,
  ...flags: string[]
): { period: number; rows: ReportRow[] } {
  const words = [
    "report",
    "-i",
    recording,
    "--format",
    "json",
    "-s",
    "symbol",
    "-g",
    "none",
    ...flags,
  ];
  const output = execFileSync(process.env.HOTLINE ?? "hotline", words, {
    encoding: "utf8",
    stdio: "pipe",
  });
  return (JSON.parse(output) as { events: ReturnType<typeof report>[] }).events[0];
}
