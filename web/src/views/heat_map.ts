// The load within seconds: a strip for each second, from its start on the left to its end.

import { clamp, overlap, type Range } from "../data/range";
import { threadOfTrack } from "../data/recording";
import type { Page } from "../page";
import { followDrag } from "../timeline/gestures";
import { loadText } from "../timeline/load";
import { shadeIdle } from "../timeline/plots";
import { Canvas, type Pen, styleValue } from "../ui/canvas";
import { el } from "../ui/dom";
import { measureName, rangeText } from "../ui/format";
import { addTooltip, tooltipRow } from "../ui/tooltip";

export const secondHeight = 28;

/** Rows of `stride` seconds each, which is 1 unless the page's buckets are longer. */
export interface SecondRows {
  first: number;
  count: number;
  stride: number;
}

class HeatMap {
  readonly canvas = new Canvas((pen, width) => this.draw(pen, width));
  private readonly columns: number;
  private readonly cellSeconds: number;
  private readonly weights: Float64Array;
  private dragged?: Range;

  constructor(
    private readonly page: Page,
    private readonly rows: SecondRows,
  ) {
    const { load } = page.recording;
    const buckets = Math.max(1, Math.round(rows.stride / load.step));
    this.columns = buckets % 50 ? buckets : 50;
    this.cellSeconds = rows.stride / this.columns;
    this.weights = new Float64Array(rows.count * this.columns);
    const showsIdleLoop = page.address.process !== undefined;
    const add = (group: number) => {
      if (page.run.threads[threadOfTrack(page.run, load.track[group])].tid === 0 && !showsIdleLoop)
        return;

      const time = (load.bucket[group] + 0.5) * load.step - rows.first;
      this.weights[Math.floor(time / this.cellSeconds)] += load.groups.weight[group];
    };
    const range = { from: rows.first, to: rows.first + rows.count * rows.stride };
    page.selection.forEachGroup(load, add, range);

    addTooltip(this.canvas.element, (x, y) => {
      const cell = this.cellAt(x, y);
      const { measure } = page.selection;
      const rate = this.weights[cell] / this.cellSeconds / 1e9;
      const heading = el("strong", "", rangeText(this.rangeOf(cell, cell)));
      return (
        page.hasSamples && [heading, tooltipRow(measureName(measure), loadText(measure, rate))]
      );
    });
    this.canvas.element.addEventListener("pointerdown", (press) => this.select(press));
  }

  private cellAt(x: number, y: number): number {
    const column = clamp(
      Math.floor((x / this.canvas.element.clientWidth) * this.columns),
      0,
      this.columns - 1,
    );
    return clamp(Math.floor(y / secondHeight), 0, this.rows.count - 1) * this.columns + column;
  }

  private rangeOf(one: number, other: number): Range {
    const timeOf = (cell: number) => this.rows.first + cell * this.cellSeconds;
    return { from: timeOf(Math.min(one, other)), to: timeOf(Math.max(one, other) + 1) };
  }

  private select(press: PointerEvent): void {
    const { page, rows } = this;
    const box = this.canvas.element.getBoundingClientRect();
    const cellOf = (event: PointerEvent) =>
      this.cellAt(event.clientX - box.left, event.clientY - box.top);
    const second = rows.first + Math.floor(cellOf(press) / this.columns) * rows.stride;
    const move = (event: PointerEvent) => {
      this.dragged = this.rangeOf(cellOf(press), cellOf(event));
      this.canvas.paint();
    };
    followDrag(press, move, (dragged) =>
      page.go(dragged ? page.linkToRange(this.dragged) : page.linkToSecond(second)),
    );
  }

  private draw(pen: Pen, width: number): void {
    const { rows, columns, page } = this;
    const peak = Math.max(...this.weights);
    const [cold, hot] = ["sunken", "heat"].map(styleValue);
    const range = this.dragged ?? (page.address.second === undefined ? page.range : undefined);
    const size = width / columns;
    this.weights.forEach((weight, cell) => {
      const { from, to } = this.rangeOf(cell, cell);
      if (from >= page.run.length) return;
      const isOutside = range && overlap(range, from, to) < 1e-9;
      const top = Math.floor(cell / columns) * secondHeight + 5;
      const left = Math.round((cell % columns) * size);
      pen.fillStyle = weight ? hot : cold;
      pen.globalAlpha = (weight ? 0.1 + (0.75 * weight) / peak : 1) * (isOutside ? 0.2 : 1);
      pen.fillRect(left, top, Math.round(((cell % columns) + 1) * size) - left - 1, 15);
    });
    pen.globalAlpha = 1;
    if (page.run.gpus.length !== 1) return;
    pen.translate(0, 21);
    for (let row = 0; row < rows.count; row++, pen.translate(0, secondHeight)) {
      const second = this.rangeOf(row * columns, (row + 1) * columns - 1);
      shadeIdle({ pen, width, height: 3, range: second }, page.run.gpus[0], "idle");
    }
  }
}

export function heatMap(page: Page, rows: SecondRows): HTMLElement {
  return new HeatMap(page, rows).canvas.element;
}
