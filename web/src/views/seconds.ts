// Each second with its GPU load, heat map and processes, beside the top functions of the one open.

import { clamp, type Range } from "../data/range";
import { sumAmounts } from "../data/selection";
import { figuresWithin } from "../data/series";
import type { Page } from "../page";
import { type Child, el } from "../ui/dom";
import { weightText, percent, plural, rangeText, unknown } from "../ui/format";
import { bar, card, emptyView, note, processDot } from "../ui/widgets";
import { heatMap, secondHeight, type SecondRows } from "./heat_map";
import { idleLead } from "./idle_causes";
import { topFunctions } from "./top_lists";

const rowsAtOnce = 60;
const processesInRow = 4;
const processesWithFunctions = 6;
const mostProcesses = 100;

function gpuLoads({ run }: Page, range: Range): { device: string; text: string; share: number }[] {
  return run.gpus.map(({ device, load }) => {
    const figures = figuresWithin(load, range);
    // A sliver of a reading does not speak for the whole.
    const mean =
      figures && figures.covered * 4 >= Math.min(range.to, run.length) - range.from
        ? figures.mean
        : undefined;
    return {
      device,
      text: mean === undefined ? unknown : percent(mean, 100, 0),
      share: (mean ?? 0) / 100,
    };
  });
}

function processLinks(page: Page, range: Range): Child {
  const { selection, address, recording } = page;
  const all = address.second === undefined ? selection : page.everything;
  const processes = all.byProcess(range);
  const whole = sumAmounts(processes).weight;
  const links = processes.slice(0, processesInRow).map(({ rank, weight }) => {
    const { name } = recording.processes[rank];
    const href = page.linkToSecond(range.from, name);
    return el(
      "a",
      { href, "data-key": href },
      processDot(rank),
      name,
      el("span", "muted", percent(weight, whole, 0)),
    );
  });
  const rest = processes.length - processesInRow;
  return [
    links,
    rest > 0 && el("a", { href: page.linkToSecond(range.from), class: "muted" }, `+${rest}`),
  ];
}

function secondRow(page: Page, range: Range): HTMLElement {
  const href = page.linkToSecond(range.from);
  const { second } = page.address;
  const isOpen = second !== undefined && second >= range.from && second < range.to;
  const loads = gpuLoads(page, range).map(({ device, text, share }) =>
    el("span", { title: device }, el("span", "", text), bar(share, "gpu")),
  );
  return el(
    "div",
    { class: isOpen ? "second chosen" : "second", "data-reveal": isOpen },
    el("a", { href, class: "number", "data-key": href }, String(range.from)),
    el("span", "gpu-load", loads),
    el("span"),
    el("span", "processes", processLinks(page, range)),
  );
}

/** The rows to show, and links to those before and after them. */
function visibleRows(page: Page): [SecondRows, Child] {
  const { address, run, recording } = page;
  const stride = Math.max(1, Math.round(recording.up.cells.step));
  const range = (address.second === undefined && page.range) || { from: 0, to: run.length };
  const start = Math.max(0, Math.floor(range.from / stride));
  const count = Math.max(1, Math.ceil(Math.min(range.to, run.length) / stride) - start);
  const last = Math.ceil(count / rowsAtOnce) - 1;
  const index = clamp(
    Math.floor(address.page ?? (address.second ?? 0) / stride / rowsAtOnce),
    0,
    last,
  );
  const turn = (to: number, name: string) =>
    to >= 0 && to <= last && el("a", { href: page.link({ page: to }), "data-key": name }, name);
  const skipped = index * rowsAtOnce;
  const rows = {
    first: (start + skipped) * stride,
    count: Math.min(rowsAtOnce, count - skipped),
    stride,
  };
  return [rows, [turn(index - 1, "← Earlier"), turn(index + 1, "Later →")]];
}

function secondsList(page: Page): HTMLElement {
  const [rows, turns] = visibleRows(page);
  const { first, count, stride } = rows;
  const seconds = Array.from({ length: count }, (_, row) =>
    secondRow(page, { from: first + row * stride, to: first + (row + 1) * stride }),
  );
  const gpus = page.run.gpus.length;
  const heading = el(
    "div",
    "second heading",
    el("span", "number", "Second"),
    el("span", "", gpus > 0 && "GPU load"),
    el("span", "", "Within the second", gpus === 1 && el("span", "idle-key", "GPU idle")),
    el("span", "processes", el("span", "status", "Processes"), turns),
  );
  const style = `--gpus:${gpus};--second-height:${secondHeight}px`;
  const attributes = { class: "pane flush seconds", style, "data-scroll": `seconds ${first}` };
  return el("div", attributes, heading, el("div", "list", seconds, heatMap(page, rows)));
}

function processCards(page: Page): Child {
  const { selection, recording, address } = page;
  const processes = selection.byProcess();
  const whole = selection.with({ process: undefined, tid: undefined }).total().weight;
  const limit = processes.length === 1 ? 25 : 5;
  const cards = processes.slice(0, mostProcesses).map((amount, index) => {
    const { name } = recording.processes[amount.rank];
    const title = [
      processDot(amount.rank),
      el("a", { href: page.link({ process: name }), "data-key": `process ${name}` }, name),
    ];
    const aside = `${percent(amount.weight, whole)} · ${weightText(selection.measure, amount.weight)} · ${plural(amount.samples, "sample")}`;
    const process = address.process ?? name;
    const functions =
      index < processesWithFunctions &&
      topFunctions(page, selection.with({ process }), limit, { process });
    return card(title, aside, functions);
  });
  if (!cards.length) return page.hasSamples && note("No samples here.");
  const rest = processes.length - cards.length;
  return [cards, rest > 0 && note(`And ${plural(rest, "lighter process", "lighter processes")}.`)];
}

function breakdown(page: Page): HTMLElement {
  const { range, address, run } = page;
  const isOneSecond =
    address.second !== undefined &&
    range?.to === address.second + 1 &&
    range.from === address.second;
  const title = isOneSecond
    ? `Second ${address.second}`
    : range
      ? rangeText(range)
      : "The whole run";
  const loads = gpuLoads(page, range ?? { from: 0, to: run.length });
  const links = [
    loads.map(({ device, text }) => el("span", "muted", `${device}: ${text}`)),
    address.process !== undefined &&
      el("a", { href: page.link({ process: undefined, tid: undefined }) }, "All processes"),
    page.hasSamples && el("a", { href: page.linkToView("flame"), class: "action" }, "Flame graph"),
  ];
  return el(
    "aside",
    "pane breakdown",
    el("h2", "", title),
    el("p", "links", links),
    idleLead(page),
    processCards(page),
  );
}

export function secondsView(page: Page): HTMLElement {
  if (!page.run.length) return emptyView("The samples have no times.");
  return el("div", "split seconds-view", secondsList(page), breakdown(page));
}
