// For the benchmark: opens the page that is named, and prints as JSON the milliseconds until its
// first view is drawn, and for each view the median from a new selection to its drawing.

import { pathToFileURL } from "node:url";
import { launchBrowser } from "./browser";

function timeFirstView(): void {
  const observer = new MutationObserver(() => {
    if (!document.querySelector("main > *")) return;
    observer.disconnect();
    requestAnimationFrame(() =>
      setTimeout(() => (document.body.dataset.drawn = `${performance.now()}`)),
    );
  });
  observer.observe(document, { childList: true, subtree: true });
}

async function timeSelections({ view, length }: { view: string; length: number }): Promise<number> {
  const times = [];
  for (let round = 1; round <= 7; round++) {
    await new Promise((rested) => setTimeout(rested, 60));
    const start = performance.now();
    // Most of the run, which is the most work.
    location.hash = `${view}from=${(length * round) / 100}&to=${length * 0.99}`;
    await new Promise((changed) => addEventListener("hashchange", changed, { once: true }));
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[3];
}

async function measure(path: string): Promise<void> {
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(timeFirstView);
  await page.goto(pathToFileURL(path).href);
  const opening = Number(await page.locator("body[data-drawn]").getAttribute("data-drawn"));
  const length = parseFloat((await page.locator(".tile strong").first().textContent()) ?? "");
  const selections: Record<string, number> = {};
  for (const view of [
    "summary?",
    "seconds?",
    "flame?",
    "flame?direction=up&",
    "functions?",
    "code?",
  ]) {
    selections[view.replace(/.$/, "")] = await page.evaluate(timeSelections, { view, length });
  }
  await browser.close();
  console.log(JSON.stringify({ opening, selections }));
}

void measure(process.argv[2]);
