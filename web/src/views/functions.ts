// The sortable table of functions, beside the callers and callees of one.

import { functionTotals, neighboursOf, type Totals } from "../data/function_totals";
import { ranked } from "../data/selection";
import type { Page } from "../page";
import { button, el, keepingPlace, setChildren } from "../ui/dom";
import { integer, percent, plural, weightText } from "../ui/format";
import {
  card,
  figureCell,
  functionLink,
  moduleCell,
  noSamples,
  note,
  searchBox,
  shareCell,
  table,
} from "../ui/widgets";

const rowsAtOnce = 80;
const mostNeighbours = 30;

type Order = (a: number, b: number) => number;

function orders({ selection, names }: Page, totals: Totals): Partial<Record<string, Order>> {
  const { weight, samples } = selection.self();
  const alphabetic = (a: string, b: string) => Number(a > b) - Number(a < b);
  return {
    self: (a, b) => weight[b] - weight[a],
    samples: (a, b) => samples[b] - samples[a],
    total: (a, b) => totals.weight[b] - totals.weight[a],
    function: (a, b) => alphabetic(names.full(a), names.full(b)),
    module: (a, b) => alphabetic(names.module(a), names.module(b)),
  };
}

/** A sort in the address is a column's name, with "-" before it for the reverse order. */
function sortedFunctions(page: Page, totals: Totals): number[] {
  const { sort = "self", search } = page.address;
  const isMatch = search ? page.names.matcher(search) : () => true;
  const functions = ranked(totals.weight).filter((fn) => fn !== page.run.rareCalls && isMatch(fn));
  const order = orders(page, totals)[sort.replace("-", "")];
  if (order) functions.sort(order);
  return sort.startsWith("-") ? functions.reverse() : functions;
}

function sortHeading(page: Page, name: string, isFigure: boolean): HTMLElement {
  const { sort = "self" } = page.address;
  const key = name.toLowerCase();
  const isDescending = isFigure === (sort === key);
  const direction = sort.replace("-", "") === key && (isDescending ? "descending" : "ascending");
  const href = page.link({ sort: sort === key ? `-${key}` : key });
  const link = el("a", { href, "data-key": `sort ${key}` }, name);
  return el("th", { class: key === "samples" && "figure", "aria-sort": direction }, link);
}

function functionTable(
  page: Page,
  totals: Totals,
  functions: number[],
  chosen: number,
): HTMLElement {
  const { selection, names } = page;
  const self = selection.self();
  const whole = selection.total().weight;
  const heaviest = self.weight.reduce((most, weight) => Math.max(most, weight));
  const row = (fn: number) =>
    el(
      "tr",
      { class: fn === chosen && "chosen" },
      shareCell(percent(self.weight[fn], whole), self.weight[fn] / heaviest),
      figureCell(weightText(selection.measure, self.weight[fn]), "muted"),
      figureCell(integer(self.samples[fn]), "muted"),
      shareCell(
        (totals.isExact(fn) ? "" : "≥ ") + percent(totals.weight[fn], whole),
        totals.weight[fn] / whole,
        "muted",
      ),
      el("td", "name", functionLink(page, fn, page.link({ fn: names.key(fn) }))),
      moduleCell(page, fn),
    );
  const figures = (name: string) => sortHeading(page, name, true);
  const text = (name: string) => sortHeading(page, name, false);
  const unit = selection.measure.isTime ? ">Time" : ">Events";
  const headings = [
    figures("Self"),
    unit,
    figures("Samples"),
    figures("Total"),
    text("Function"),
    text("Module"),
  ];
  return table("functions", headings, functions.map(row));
}

function neighboursCard(
  page: Page,
  fn: number,
  kind: "callers" | "callees",
  total: number,
): HTMLElement {
  const neighbours = neighboursOf(page.selection, fn, kind);
  const rows = neighbours
    .slice(0, mostNeighbours)
    .map(([other, weight]) =>
      el(
        "tr",
        "",
        shareCell(percent(weight, total, 1), weight / total),
        el("td", "name", functionLink(page, other, page.link({ fn: page.names.key(other) }))),
      ),
    );
  const title = kind === "callers" ? "Callers" : "Callees";
  return card(
    title,
    "share of its total",
    rows.length ? table(kind, [], rows) : note("None recorded."),
  );
}

function detail(page: Page, fn: number, totals: Totals): HTMLElement {
  const { names, run, selection } = page;
  const href = page.linkToView("code", { fn: names.key(fn) });
  return el(
    "aside",
    { class: "pane", "data-scroll": `function ${fn}` },
    el("h2", "function-title", names.full(fn)),
    el(
      "p",
      "links",
      el("span", "muted", names.module(fn)),
      run.listed.includes(fn) && el("a", { href, class: "action" }, "Source and assembly"),
    ),
    run.hasStacks &&
      (["callers", "callees"] as const).map((kind) =>
        neighboursCard(page, fn, kind, totals.weight[fn]),
      ),
    selection.measure.totals &&
      note(
        "Rare call paths were folded to keep this page small. Self figures are exact. Callers, callees and totals marked ≥ are lower bounds.",
      ),
  );
}

export function functionsView(page: Page): HTMLElement {
  if (!page.selection.total().weight) return noSamples(page);
  const totals = functionTotals(page.selection, page.everything);
  const chosen = page.names.find(page.address.fn) ?? ranked(page.selection.self().weight)[0];
  const list = el("div", { class: "pane flush", "data-scroll": "functions" });
  const count = el("span", "status muted");
  const fill = (limit: number) => {
    const functions = sortedFunctions(page, totals);
    const more = button({ class: "more", "data-key": "more" }, "Show more", () =>
      keepingPlace(() => fill(limit * 4)),
    );
    count.textContent = plural(functions.length, "function");
    setChildren(
      list,
      functionTable(page, totals, functions.slice(0, limit), chosen),
      functions.length > limit && more,
    );
  };
  fill(rowsAtOnce);
  const toolbar = el(
    "div",
    "toolbar",
    count,
    searchBox(page, () => fill(rowsAtOnce)),
  );
  return el(
    "div",
    "split functions-view",
    el("div", "column", toolbar, list),
    detail(page, chosen, totals),
  );
}
