// The timeline above every view. A new selection only moves an overlay: no row is drawn again.

import type { Range } from "../data/range";
import type { Page } from "../page";
import { Canvas, styleValue } from "../ui/canvas";
import { button, el, keepingPlace, setChildren } from "../ui/dom";
import { integer, moment } from "../ui/format";
import { addTooltip } from "../ui/tooltip";
import { addGestures } from "./gestures";
import { type Plot, tickStep, xOf } from "./plots";
import { type Row, timelineRows } from "./rows";
import { Viewport } from "./viewport";

const rowsAtOnce = 24;

function drawAxis(plot: Plot): void {
  const { pen, range, width, height } = plot;
  const step = tickStep(plot);
  pen.fillStyle = styleValue("muted");
  for (let tick = Math.ceil(range.from / step); tick * step < range.to; tick++) {
    const x = Math.round(xOf(plot, tick * step));
    pen.fillRect(x, height - 7, 1, 7);
    const label = `${moment(tick * step, step)} s`;
    if (x + 4 + pen.measureText(label).width < width) pen.fillText(label, x + 4, height / 2);
  }
}

export class Timeline {
  readonly element: HTMLElement;
  readonly viewport: Viewport;
  private readonly list = el("div", "rows");
  private readonly marker = el("div", "marker");
  private readonly axis: Canvas;
  /** The ids of the rows whose children show, or hide against the view's default. */
  private readonly toggled = new Set<string>();
  private readonly limits = new Map<string, number>();
  private sections: Row[][] = [];
  private canvases: Canvas[] = [];
  private links: [HTMLAnchorElement, Row][] = [];
  private builtFor = "";
  private frame = 0;

  constructor(private readonly page: Page) {
    const { length, recordingLength } = page.run;
    const dwarfsRecording = recordingLength > 0 && length > 2 * recordingLength;
    this.viewport = new Viewport(
      length,
      () => this.repaintSoon(),
      dwarfsRecording ? recordingLength : length,
    );
    this.axis = this.plotCanvas(drawAxis);
    const top = el("div", "row axis", this.controls(), this.axis.element);
    const content = el("div", "tracks", top, this.list, el("div", "overlay", this.marker));
    this.element = el("section", { id: "timeline", "aria-label": "Timeline" }, content);
    addGestures(content, this.axis.element, page, this.viewport, (range) => this.mark(range));
  }

  update(): void {
    const { address, selection, range } = this.page;
    const needed = `${selection.filter.measure} ${address.view === "timeline"}`;
    if (needed !== this.builtFor) {
      this.builtFor = needed;
      this.sections = timelineRows(this.page);
      this.rebuild();
    }
    const { from, to } = this.viewport.range;
    if (range && (range.to <= from || range.from >= to)) {
      this.viewport.pan((range.from + range.to - (from + to)) / 2 / this.viewport.span);
    }
    this.mark(range);
    this.pointLinks();
  }

  /** To the selection if that is not yet in full view, else one step. */
  zoomIn(): void {
    const { range } = this.page;
    const margin = range ? (range.to - range.from) / 10 : 0;
    if (range && margin * 13 < this.viewport.span) {
      this.viewport.show({ from: range.from - margin, to: range.to + margin });
    } else {
      this.viewport.zoom(2);
    }
  }

  repaintSoon(): void {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => {
      for (const canvas of [this.axis, ...this.canvases]) canvas.paint();
      this.mark(this.page.range);
    });
  }

  private controls(): HTMLElement {
    const control = (label: string, title: string, act: () => void) =>
      button({ title, "aria-label": title }, label, act);
    return el(
      "div",
      "label",
      control("−", "Zoom out (-)", () => this.viewport.zoom(0.5)),
      control("+", "Zoom in (+)", () => this.zoomIn()),
      control("Fit", "Show the whole run (0)", () => this.viewport.showAll()),
    );
  }

  private plotCanvas(paint?: (plot: Plot) => void): Canvas {
    return new Canvas((pen, width, height) =>
      paint?.({ pen, width, height, range: this.viewport.range }),
    );
  }

  private mark(range: Range | undefined): void {
    this.marker.hidden = !range;
    if (!range) return;
    this.marker.style.left = `${this.viewport.fractionAt(range.from) * 100}%`;
    this.marker.style.right = `${100 - this.viewport.fractionAt(range.to) * 100}%`;
  }

  private pointLinks(): void {
    const { process, tid } = this.page.address;
    for (const [link, { filter }] of this.links) {
      const isChosen = filter?.process === process && filter?.tid === tid;
      link.href = this.page.link(isChosen ? { process: undefined, tid: undefined } : { ...filter });
      link.ariaCurrent = isChosen ? "true" : null;
    }
  }

  private rebuild(): void {
    this.canvases = [];
    this.links = [];
    const build = () => this.sections.map((rows, index) => this.someRows(`${index}`, rows, 0));
    keepingPlace(() => setChildren(this.list, build()));
    this.pointLinks();
  }

  private someRows(id: string, rows: Row[], depth: number): HTMLElement[] {
    const limit = this.limits.get(id) ?? rowsAtOnce;
    const elements = rows.slice(0, limit).flatMap((row) => this.rowWithChildren(row, depth));
    if (rows.length <= limit) return elements;
    const more = button(
      { class: "more", "data-key": `more ${id}` },
      `${integer(rows.length - limit)} more…`,
      () => {
        this.limits.set(id, limit * 3);
        this.rebuild();
      },
    );
    return [...elements, el("div", "row", el("div", "label", more))];
  }

  private rowWithChildren(row: Row, depth: number): HTMLElement[] {
    const opensByDefault = this.page.address.view === "timeline" && row.isWorthOpening === true;
    const isOpen = this.toggled.has(row.id) !== opensByDefault;
    const canvas = this.plotCanvas(row.paint);
    this.canvases.push(canvas);
    addTooltip(canvas.element, (x) => {
      const time = this.viewport.timeAt(x / canvas.element.clientWidth);
      const heading = `${row.name} at ${moment(time, this.viewport.span / 1000)} s`;
      return row.describe && [el("strong", "", heading), row.describe(time)];
    });
    const style = `--height:${row.height}px;--depth:${depth};--colour:var(--${row.colour ?? "none"})`;
    const element = el("div", { class: "row", style }, this.label(row, isOpen), canvas.element);
    const children = isOpen && row.children ? this.someRows(row.id, row.children(), depth + 1) : [];
    return [element, ...children];
  }

  private label(row: Row, isOpen: boolean): HTMLElement {
    const toggle = () => {
      if (!this.toggled.delete(row.id)) this.toggled.add(row.id);
      this.rebuild();
    };
    const attributes = {
      class: "twisty",
      "aria-expanded": `${isOpen}`,
      "aria-label": `Parts of ${row.name}`,
      "data-key": row.id,
    };
    const twisty = row.children ? button(attributes, "", toggle) : el("span", "twisty");
    const name = el(row.filter ? "a" : "span", { class: "name", title: row.name }, row.name);
    if (name instanceof HTMLAnchorElement) this.links.push([name, row]);
    return el("div", "label", twisty, name, el("span", "muted", row.detail));
  }
}
