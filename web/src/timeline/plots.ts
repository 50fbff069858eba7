// Drawing figures over time.

import { firstIndex, forEachWithin, type Range } from "../data/range";
import type { Gpu, Points, Series, Spans } from "../data/schema";
import { type Pen, putLabel, seriesColour, styleValue } from "../ui/canvas";

export interface Plot {
  pen: Pen;
  width: number;
  height: number;
  range: Range;
}

export function xOf({ range, width }: Plot, time: number): number {
  return ((time - range.from) / (range.to - range.from)) * width;
}

/** Sums for each pixel column. */
export class Columns {
  readonly sum: Float64Array;
  private readonly covered: Float64Array;

  constructor(private readonly plot: Plot) {
    this.sum = new Float64Array(Math.ceil(plot.width));
    this.covered = new Float64Array(this.sum.length);
  }

  add(begin: number, end: number, value: number): void {
    const left = Math.max(0, xOf(this.plot, begin));
    const right = Math.min(this.sum.length, xOf(this.plot, end));
    for (let x = Math.floor(left); x < right; x++) {
      const part = Math.min(right, x + 1) - Math.max(left, x);
      this.sum[x] += value * part;
      this.covered[x] += part;
    }
  }

  /** NaN where nothing was added. */
  means(): Float64Array {
    return this.sum.map((sum, x) => sum / this.covered[x]);
  }
}

/** An area under a line, with gaps at NaN. Values run from 0 at the bottom to 1 at the top. */
export function drawArea(plot: Plot, values: Float64Array, colour: string, opacity: number): void {
  const { pen, height } = plot;
  const area = new Path2D();
  const line = new Path2D();
  const yOf = (value: number) => height - 0.5 - Math.min(1, value) * (height - 4);
  for (let x = 0; x < values.length; x++) {
    if (Number.isNaN(values[x])) continue;
    area.moveTo(x, height);
    line.moveTo(x, yOf(values[x]));
    for (; x < values.length && !Number.isNaN(values[x]); x++) {
      for (const path of [area, line]) {
        path.lineTo(x, yOf(values[x]));
        path.lineTo(x + 1, yOf(values[x]));
      }
    }
    area.lineTo(x, height);
  }
  pen.fillStyle = pen.strokeStyle = styleValue(colour);
  pen.globalAlpha = opacity;
  pen.fill(area);
  pen.globalAlpha = 1;
  if (opacity < 0.5) pen.stroke(line);
}

/** The scale reaches from 0 to `least`, or further to what is in sight. */
export function drawPoints(plot: Plot, points: Points, least: number, colour: string): void {
  const columns = new Columns(plot);
  forEachWithin(points, plot.range, (at) =>
    columns.add(points.begin[at], points.end[at], points.mean[at]),
  );
  const means = columns.means();
  const known = means.filter((mean) => !Number.isNaN(mean));
  const [low, high] = [Math.min(0, ...known), Math.max(least, ...known)];
  const values = means.map((mean) => (mean - low) / (high - low || 1));
  drawArea(plot, values, colour, 0.25);
}

export function drawSeries(plot: Plot, { points, unit, device }: Series): void {
  drawPoints(plot, points, unit === "%" ? 100 : 0, device ? "gpu" : "counter");
}

export function shadeIdle(plot: Plot, { stretches }: Gpu, colour: string): void {
  const { pen, height } = plot;
  pen.beginPath();
  forEachWithin(stretches, plot.range, (at) => {
    const left = xOf(plot, stretches.begin[at]);
    pen.rect(left, 0, xOf(plot, stretches.end[at]) - left, height);
  });
  pen.fillStyle = styleValue(colour);
  pen.fill();
}

export function drawSpans(plot: Plot, spans: Spans): void {
  const { pen, height, width } = plot;
  const colours = spans.labels.map((_, label) => styleValue(seriesColour(label + 2)));
  const ink = styleValue("surface");
  let painted = -1;
  forEachWithin(spans, plot.range, (at) => {
    const left = Math.max(0, xOf(plot, spans.begin[at]));
    const right = Math.min(width, xOf(plot, spans.end[at]));
    if (right - painted < 0.5) return;
    painted = right;
    pen.fillStyle = colours[spans.label[at]];
    pen.fillRect(left, 4, Math.max(0.5, right - left - 0.5), height - 8);
    pen.fillStyle = ink;
    putLabel(pen, spans.labels[spans.label[at]], left + 4, height / 2, right - left - 8);
  });
}

export function intervalAt(
  intervals: { begin: number[]; end: number[] },
  time: number,
): number | undefined {
  const at = firstIndex(intervals.end.length, (index) => intervals.end[index] > time);
  return intervals.begin[at] <= time ? at : undefined;
}

/** A round distance between ticks that leaves room for their labels. */
export function tickStep({ range, width }: Plot): number {
  const least = ((range.to - range.from) / width) * 72;
  const power = 10 ** Math.floor(Math.log10(least));
  return ([1, 2, 5].find((factor) => factor * power >= least) ?? 10) * power;
}
