// A hot function's source beside its assembly. Pointing at a row lights its counterparts.

import type { Listing } from "../data/schema";
import type { Page } from "../page";
import { type Child, el } from "../ui/dom";
import { percent, plural } from "../ui/format";
import { emptyView, functionLink, note } from "../ui/widgets";
import { jumpArrows } from "./jump_arrows";

const rowHeight = 19;

/** A row whose background shows its share. `line` ties it to its counterparts. */
function codeRow(
  shares: ArrayLike<number>,
  hottest: number,
  at: number,
  line: number | undefined,
  ...cells: Child[]
): HTMLElement {
  const share = shares[at];
  const attributes = {
    class: "code-row",
    style: share > 0 && `--heat:${(share / shares[hottest]).toFixed(3)}`,
    tabindex: share > 0 ? 0 : -1,
    "data-line": line,
    "data-reveal": at === hottest && share > 0,
  };
  return el("div", attributes, el("span", "share", share > 0 && percent(share)), cells);
}

function hottestOf(shares: Float64Array): number {
  return shares.reduce((best, share, at) => (share > shares[best] ? at : best), 0);
}

function sourcePane({ run }: Page, listing: Listing, shares: Float64Array): HTMLElement {
  const { lines, files, instructions } = listing;
  const lineShares = new Float64Array(lines.length);
  instructions.forEach(({ line }, at) => {
    if (line !== undefined) lineShares[line] += shares[at];
  });
  const hottest = hottestOf(lineShares);
  const rows = lines.map(({ file, number, text }, at) => {
    const before = at > 0 ? lines[at - 1] : undefined;
    const isGap = before?.file === file && before.number + 1 < number && text !== undefined;
    return [
      before?.file !== file && el("div", { class: "file", title: files[file] }, files[file]),
      isGap && el("div", "gap", "⋯"),
      codeRow(
        lineShares,
        hottest,
        at,
        at,
        el("span", "number", String(number)),
        el("span", "text", text),
      ),
    ];
  });
  const why = run.embedsSource
    ? "The source files were not found."
    : "The source was left out of this page.";
  const missing = !lines.some(({ text }) => text !== undefined) && note(why);
  return el("div", "pane flush listing source", missing, el("div", "code-rows", rows));
}

function assemblyPane({ instructions }: Listing, shares: Float64Array): HTMLElement {
  const hottest = hottestOf(shares);
  const hasIpc = instructions.some(({ ipc }) => ipc !== undefined);
  const hasCycles = instructions.some(({ cycles }) => cycles !== undefined);
  const figures = (ipc?: string, cycles?: string) => [
    hasIpc && el("span", "ipc", ipc),
    hasCycles && el("span", "cycles", cycles),
  ];
  const rows = instructions.map(({ address, text, line, ipc, cycles }, at) => {
    const [, mnemonic, operands] = /^(\S*)\s*(.*)$/s.exec(text) ?? [];
    const code = el("span", "text", el("b", "", mnemonic), " ", operands);
    const row = codeRow(
      shares,
      hottest,
      at,
      line,
      figures(ipc, cycles),
      el("span", "address", address),
      code,
    );
    row.dataset.at = String(at);
    return row;
  });
  const arrows = jumpArrows(instructions, rowHeight);
  const digits = instructions[instructions.length - 1].address.length;
  const style = `--arrows:${arrows.width}px;--digits:${digits};--figures:${Number(hasIpc) + Number(hasCycles)}`;
  const heading = el(
    "div",
    "code-row file",
    el("span", "share", "Share"),
    figures("IPC", "Cycles"),
    el("span", "text", "Assembly"),
  );
  return el(
    "div",
    { class: "pane flush listing assembly", style },
    heading,
    el("div", "code-rows", rows, arrows.element),
  );
}

function linkPanes(panes: HTMLElement): void {
  const light = (event: Event) => {
    const row = (event.target as Element).closest<HTMLElement>(".code-rows .code-row");
    if (!row) return;
    const { line, at } = row.dataset;
    for (const lit of panes.querySelectorAll(".lit")) lit.classList.remove("lit");
    const related = panes.querySelectorAll(
      `[data-line="${line}"], [data-from="${at}"], [data-to="${at}"]`,
    );
    for (const element of [row, ...related]) element.classList.add("lit");
    if (event.type !== "focusin") return;
    const opposite = [...related].find(
      (other) => other.parentElement !== row.parentElement && other instanceof HTMLElement,
    );
    opposite?.scrollIntoView({ block: "nearest", inline: "start" });
  };
  panes.addEventListener("pointerover", light);
  panes.addEventListener("focusin", light);
}

function listingPanes(page: Page, listing: Listing): Child {
  const { firstKey, instructions, lines } = listing;
  if (!instructions.length) return undefined;
  const sums = page.selection.sum(page.recording.code, firstKey + instructions.length);
  const weights = sums.weight.subarray(firstKey);
  const whole = weights.reduce((sum, weight) => sum + weight, 0);
  const shares = weights.map((weight) => weight / (whole || 1));
  const source = lines.length > 0 && sourcePane(page, listing, shares);
  const panes = el(
    "div",
    { class: "listings", style: `--row:${rowHeight}px` },
    source,
    assemblyPane(listing, shares),
  );
  linkPanes(panes);
  return panes;
}

function functionList(page: Page, functions: number[], chosen: number): HTMLElement {
  const { weight } = page.selection.self();
  const whole = page.selection.total().weight;
  const rows = functions.map((fn) =>
    el(
      "div",
      { class: fn === chosen && "chosen" },
      el("span", "muted", percent(weight[fn], whole, 1)),
      functionLink(page, fn),
    ),
  );
  return el(
    "nav",
    { class: "pane flush hot-list", "aria-label": "Hot functions", "data-scroll": "code" },
    rows,
  );
}

export function codeView(page: Page): HTMLElement {
  const { run, names, selection, recording, address } = page;
  if (!run.listed.length)
    return emptyView("This page has no code: no binary was at hand when it was written.");
  const { weight, samples } = selection.self();
  const hottest = [...run.listed].sort((a, b) => weight[b] - weight[a]);
  const fn = names.find(address.fn) ?? hottest[0];
  const functions = hottest.filter((each) => each === fn || weight[each] > 0);
  const listing = run.listed.includes(fn) ? recording.listings[run.listed.indexOf(fn)] : undefined;
  const figures = [
    names.module(fn),
    plural(samples[fn], "sample"),
    listing?.ipc && `IPC ${listing.ipc}`,
  ];
  const toolbar = el(
    "div",
    "toolbar",
    el("h2", { class: "function-title", title: names.full(fn) }, names.shown(fn)),
    el("span", "status muted", figures.filter(Boolean).join(" · ")),
    el(
      "a",
      { href: page.linkToView("functions", { fn: names.key(fn) }), class: "action" },
      "Callers and callees",
    ),
  );
  const content = listing
    ? [listing.notes.map((text) => note(text)), listingPanes(page, listing)]
    : emptyView("This page has the code of the hottest functions only.");
  return el(
    "div",
    "split code-view",
    functionList(page, functions, fn),
    el("div", "column", toolbar, content),
  );
}
