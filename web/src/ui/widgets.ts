// The pieces that several views are made of.

import type { Page } from "../page";
import { seriesColour } from "./canvas";
import { type Child, el } from "./dom";

export function card(title: Child, aside: Child, ...content: Child[]): HTMLElement {
  const heading = el("header", "", el("h2", "", title), el("span", "aside", aside));
  return el("section", "card", heading, content);
}

/** A heading that begins with ">" is for a column of figures. */
export function table(className: string, headings: Child[], rows: HTMLElement[]): HTMLElement {
  const cells = headings.map((heading) => {
    if (heading instanceof HTMLTableCellElement) return heading;
    const isFigure = typeof heading === "string" && heading.startsWith(">");
    return isFigure ? el("th", "figure", heading.slice(1)) : el("th", "", heading);
  });
  const head = cells.length > 0 && el("thead", "", el("tr", "", cells));
  return el("table", className, head, el("tbody", "", rows));
}

export function figureCell(text: string, className = ""): HTMLElement {
  return el("td", `figure ${className}`, text);
}

export function bar(share: number, colour = "accent"): HTMLElement {
  const style = `--share:${Math.min(1, share || 0)};--colour:var(--${colour})`;
  return el("span", { class: "bar", style });
}

export function shareCell(text: string, share: number, colour?: string): HTMLElement {
  return el("td", "share", el("div", "", el("span", "", text), bar(share, colour)));
}

export function processDot(rank: number): HTMLElement {
  return el("span", { class: "dot", style: `--colour:var(--${seriesColour(rank)})` });
}

export function functionLink(page: Page, fn: number, href = page.linkToFunction(fn)): HTMLElement {
  const attributes = { href, class: "function", title: page.names.full(fn), "data-key": `fn${fn}` };
  return el("a", attributes, page.names.shown(fn));
}

export function moduleCell(page: Page, fn: number): HTMLElement {
  return el("td", { class: "module", title: page.names.module(fn) }, page.names.module(fn));
}

export function note(...content: Child[]): HTMLElement {
  return el("p", "note", content);
}

export function emptyView(...content: Child[]): HTMLElement {
  return el("div", "empty", content);
}

export function noSamples(page: Page): HTMLElement {
  return emptyView(page.hasSamples ? "No samples in this selection." : "This page has no samples.");
}

export function tile(label: string, value: string, detail?: Child): HTMLElement {
  return el(
    "div",
    "tile",
    el("span", "muted", label),
    el("strong", "", value),
    el("span", "muted", detail),
  );
}

/** Links of which one is the current choice. */
export function choices(
  label: string,
  links: { name: string; href: string; current: boolean }[],
): HTMLElement {
  return el(
    "nav",
    { class: "choices", "aria-label": label },
    links.map(({ name, href, current }) =>
      el("a", { href, "aria-current": current, "data-key": `${label} ${name}` }, name),
    ),
  );
}

export function searchBox(page: Page, redraw: () => void): HTMLElement {
  const input = el("input", {
    type: "search",
    placeholder: "Search functions   /",
    "aria-label": "Search functions",
    value: page.address.search,
    spellcheck: "false",
    "data-key": "search",
  });
  input.addEventListener("input", () => {
    page.amend({ search: input.value || undefined });
    redraw();
  });
  return input;
}
