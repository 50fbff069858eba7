// The flame graph of the selection, from the threads' entries or from the sampled functions.

import type { CallTree } from "../data/call_tree";
import { ranked } from "../data/selection";
import { FlameGraph } from "../flame/flame_graph";
import type { Page } from "../page";
import { styleValue } from "../ui/canvas";
import { type Child, el, setChildren } from "../ui/dom";
import { percent, weightText } from "../ui/format";
import { tooltipRow } from "../ui/tooltip";
import { choices, functionLink, noSamples, note, searchBox } from "../ui/widgets";

const moduleHues = [28, 205, 150, 270, 55, 335, 180, 100, 235];
const kernelHue = 2;

/** A hue for each module, and a shade of it for each function. */
function palette({ run, everything }: Page): (fn: number) => string {
  const [saturation, lightness] = ["flame-saturation", "flame-lightness"].map(styleValue);
  // The modules with most weight get hues of their own.
  const weights = new Float64Array(run.modules.length).fill(1);
  everything.self().weight.forEach((weight, fn) => (weights[run.functions.module[fn]] += weight));
  const hues = run.modules.map(() => kernelHue);
  ranked(weights)
    .filter((module) => !run.modules[module].isKernel)
    .forEach((module, rank) => (hues[module] = moduleHues[rank % moduleHues.length]));
  return (fn) => {
    const scatter = Math.imul(fn + 1, 0x9e3779b1) >>> 0;
    const hue = hues[run.functions.module[fn]] + (scatter % 17) - 8;
    return `hsl(${hue} ${saturation}% ${Number(lightness) + (scatter >>> 29) - 4}%)`;
  };
}

/** The weight of the paths that hold a match, each counted once. */
function matchedWeight(tree: CallTree, total: Float64Array, matches: Uint8Array): number {
  let weight = 0;
  for (let node = 1; node < tree.size; ) {
    const isMatch = matches[tree.functionOf[node]];
    if (isMatch) weight += total[node];
    node = isMatch ? tree.end[node] : node + 1;
  }
  return weight;
}

function directionChoices(page: Page, isInverted: boolean): HTMLElement {
  const link = (direction?: string) => page.link({ direction, zoom: undefined });
  return choices("Direction", [
    { name: "Top down", href: link(), current: !isInverted },
    { name: "Bottom up", href: link("up"), current: isInverted },
  ]);
}

class FlameView {
  readonly element: HTMLElement;
  private readonly tree: CallTree;
  private readonly own: Float64Array;
  private readonly total: Float64Array;
  private readonly graph: FlameGraph;
  private readonly status = el("span", { class: "status", "aria-live": "polite" });
  private readonly found = el("span", "found muted");
  private matches?: Uint8Array;

  constructor(
    private readonly page: Page,
    private readonly isInverted: boolean,
  ) {
    const { recording, selection, address, names, run } = page;
    const calls = isInverted ? recording.up : recording.down;
    const { functionOf } = (this.tree = calls.tree);
    ({ own: this.own, total: this.total } = selection.weigh(calls));
    const zoomed = address.zoom && this.total[address.zoom] > 0 ? address.zoom : 0;
    const colourOf = palette(page);
    const plain = styleValue("flame-plain");
    const isColoured = (fn: number) => (this.matches ? this.matches[fn] : fn !== run.rareCalls);
    this.graph = new FlameGraph(
      {
        tree: this.tree,
        total: this.total,
        label: (node) => (node ? names.shown(functionOf[node]) : "All"),
        colour: (node) =>
          node && isColoured(functionOf[node]) ? colourOf(functionOf[node]) : plain,
        describe: (node) => this.describe(node),
        zoomTo: (node) => page.go(page.link({ zoom: node || undefined })),
        pointed: (node) => this.tell(node),
      },
      zoomed,
    );
    this.tell(zoomed);
    this.search();
    const box = searchBox(page, () => this.search());
    const toolbar = el(
      "div",
      "toolbar",
      directionChoices(page, isInverted),
      this.status,
      this.found,
      box,
    );
    const hint =
      !run.hasStacks && note("The recording has no stacks. Record with -g to see callers.");
    this.element = el("div", "column", toolbar, hint, this.graph.element);
  }

  private amount(weight: number): string {
    return `${percent(weight, this.total[0])} · ${weightText(this.page.selection.measure, weight)}`;
  }

  private describe(node: number): Child {
    const { names, run } = this.page;
    const fn = this.tree.functionOf[node];
    const isFunction = node > 0 && fn !== run.rareCalls;
    return [
      el("strong", "", node ? names.full(fn) : "All"),
      isFunction && el("div", "muted", names.module(fn)),
      node > 0 && !isFunction && el("div", "muted", "Paths too rare to keep apart in this page."),
      tooltipRow("Total", this.amount(this.total[node])),
      isFunction && !this.isInverted && tooltipRow("Self", this.amount(this.own[node])),
    ];
  }

  private tell(node: number): void {
    const fn = this.tree.functionOf[node];
    const isFunction = node > 0 && fn !== this.page.run.rareCalls;
    const amount = el("span", "muted", this.amount(this.total[node]));
    setChildren(this.status, isFunction && functionLink(this.page, fn), amount);
  }

  private search(): void {
    const { address, names, run } = this.page;
    this.matches = undefined;
    this.found.textContent = "";
    if (address.search) {
      const isMatch = names.matcher(address.search);
      this.matches = Uint8Array.from(run.functions.name, (_, fn) => Number(isMatch(fn)));
      const share = percent(matchedWeight(this.tree, this.total, this.matches), this.total[0]);
      this.found.textContent = `${this.tree.functionOf.includes(run.rareCalls, 1) ? "≥ " : ""}${share} match`;
    }
    this.graph.paint();
  }
}

export function flameView(page: Page): HTMLElement {
  if (!page.selection.total().weight) return noSamples(page);
  return new FlameView(page, page.address.direction === "up").element;
}
