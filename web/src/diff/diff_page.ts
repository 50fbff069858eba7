// The page of a comparison. A box is red if its cost rose, blue if it fell, and grey if noise can
// explain the change. The address holds the view: #side=before&zoom=7&search=parse.

import { CallTree } from "../data/call_tree";
import { readJsonPart, readPart } from "../data/parts";
import { FlameGraph } from "../flame/flame_graph";
import { styleValue } from "../ui/canvas";
import { type Child, el, keepingPlace, setChildren } from "../ui/dom";
import { duration, figure, plural } from "../ui/format";
import { themeButton } from "../ui/theme";
import { hideTooltip, tooltipRow } from "../ui/tooltip";
import { choices, emptyView, figureCell, note, table } from "../ui/widgets";
import type { Change, Diff } from "./schema";

const [riseHue, fallHue] = [2, 212];

const address = () => new URLSearchParams(location.hash.slice(1));

function link(changes: Record<string, string | number>): string {
  const changed = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value) changed.set(name, String(value));
    else changed.delete(name);
  }
  return `#${changed.toString()}`;
}

function ratioText([before, after]: Change): string {
  if (!before) return after ? "new" : "";
  return after ? `${(after / before).toFixed(2)}×` : "gone";
}

class DiffPage {
  private readonly main = el("main");
  private readonly status = el("span", { class: "status", "aria-live": "polite" });

  constructor(
    private readonly diff: Diff,
    private readonly tree: CallTree,
  ) {
    const header = el(
      "header",
      { id: "top" },
      el("a", { href: "#", class: "brand" }, "hotline"),
      el("h1", { title: diff.title }, diff.title),
      el("span", "whole", `${diff.event}: ${this.summary(diff.whole)}`),
      themeButton("Light or dark", () => this.draw()),
    );
    setChildren(document.body, header, this.main, el("div", { id: "tooltip", hidden: true }));
    addEventListener("hashchange", () => this.draw());
    this.draw();
  }

  private amount(value: number): string {
    if (!value) return "0";
    return this.diff.isTime ? duration(value / 1e9) : figure(value);
  }

  private signed(value: number): string {
    return (value < 0 ? "−" : value > 0 ? "+" : "") + this.amount(Math.abs(value));
  }

  private interval([before, after, margin]: Change): string {
    return `${this.signed(after - before - margin)} to ${this.signed(after - before + margin)}`;
  }

  private summary(change: Change): string {
    const [before, after, , isReal] = change;
    return `${this.amount(before)} → ${this.amount(after)}, ${isReal ? ratioText(change) : "within noise"}`;
  }

  private functionAt(node: number): Diff["functions"][number] {
    return this.diff.functions[this.tree.functionOf[node]];
  }

  private describe(node: number): Child {
    const { name, module } = this.functionAt(node);
    const [total, self] = [this.diff.total[node], this.diff.self[node]];
    return [
      el("strong", "", name),
      el("div", "muted", module),
      tooltipRow("Total", this.summary(total)),
      tooltipRow("Interval", this.interval(total)),
      self[0] + self[1] > 0 && tooltipRow("Self", this.summary(self)),
    ];
  }

  private palette(search: string): (node: number) => string {
    const [plain, accent] = ["flame-plain", "accent"].map(styleValue);
    const [saturation, lightness] = ["flame-saturation", "flame-lightness"].map(styleValue);
    const fade = Number(lightness) > 50 ? 14 : -12;
    return (node) => {
      if (search) return this.functionAt(node).name.toLowerCase().includes(search) ? accent : plain;
      const [before, after, , isReal] = this.diff.total[node];
      if (!isReal) return plain;
      // Full strength from a doubling, or a halving.
      const strength = Math.min(1, (2 * Math.abs(after - before)) / Math.max(before, after));
      const shade = Number(lightness) + fade * (1 - 1.5 * strength);
      return `hsl(${after > before ? riseHue : fallHue} ${saturation}% ${shade}%)`;
    };
  }

  private graph(isBefore: boolean, search: string): HTMLElement {
    const total = Float64Array.from(this.diff.total, (change) => change[isBefore ? 0 : 1]);
    if (!total[0]) return emptyView("No samples on this side.");
    const zoom = Number(address().get("zoom"));
    const zoomed = total[zoom] > 0 ? zoom : 0;
    const tell = (node: number) => {
      const name = el("span", "function", this.functionAt(node).name);
      setChildren(this.status, name, el("span", "muted", this.summary(this.diff.total[node])));
    };
    tell(zoomed);
    const source = {
      tree: this.tree,
      total,
      label: (node: number) => this.functionAt(node).name,
      colour: this.palette(search),
      describe: (node: number) => this.describe(node),
      zoomTo: (node: number) => (location.hash = link({ zoom: node })),
      pointed: tell,
    };
    return new FlameGraph(source, zoomed).element;
  }

  private rows(search: string): HTMLElement {
    const { rows, otherRows, notes } = this.diff;
    const lines = rows.map(({ name, module, self }) => {
      const [before, after, , isReal] = self;
      const isChosen = name.toLowerCase() === search;
      const href = link({ search: isChosen ? "" : name, zoom: 0 });
      const direction = after > before ? "rose" : "fell";
      return el(
        "tr",
        `${isReal ? direction : "muted"} ${isChosen ? "chosen" : ""}`,
        el(
          "td",
          { class: "name", title: `${name} ${module}` },
          el("a", { href, class: "function", "data-key": `${name} ${module}` }, name),
        ),
        figureCell(this.amount(before)),
        figureCell(this.amount(after)),
        el(
          "td",
          { class: "figure change", title: this.interval(self) },
          this.signed(after - before),
        ),
        figureCell(isReal ? ratioText(self) : "noise", "change"),
      );
    });
    return el(
      "div",
      "column",
      notes.map((text) => note(text)),
      el(
        "div",
        { class: "pane flush", "data-scroll": "rows" },
        table("", ["Self cost", ">Before", ">After", ">Change", ">Ratio"], lines),
      ),
      otherRows > 0 && note(`And ${plural(otherRows, "more row")}.`),
    );
  }

  private draw(): void {
    const isBefore = address().get("side") === "before";
    const search = (address().get("search") ?? "").toLowerCase();
    const sides = choices("Widths", [
      { name: "Before", href: link({ side: "before" }), current: isBefore },
      { name: "After", href: link({ side: "" }), current: !isBefore },
    ]);
    const legend = el(
      "span",
      "legend-of-changes",
      el("span", "rose", "■ rose"),
      el("span", "fell", "■ fell"),
      el("span", "muted", "■ within noise"),
    );
    hideTooltip();
    keepingPlace(() => {
      const graph = el(
        "div",
        "column",
        el("div", "toolbar", sides, this.status, legend),
        this.graph(isBefore, search),
      );
      this.main.replaceChildren(el("div", "split diff-view", graph, this.rows(search)));
    });
  }
}

export async function showDiff(): Promise<void> {
  const diff = await readJsonPart<Diff>("diff");
  new DiffPage(diff, new CallTree(await readPart("diff-tree"), diff.functions.length));
}
