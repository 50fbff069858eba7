// What the timeline's rows show: each GPU, the counters, and each process with its threads.

import type { Address } from "../address";
import type { Gpu, Points, Series, Spans } from "../data/schema";
import type { Page } from "../page";
import { seriesColour, styleValue } from "../ui/canvas";
import type { Child } from "../ui/dom";
import { integer, measureName, withUnit } from "../ui/format";
import { tooltipRow } from "../ui/tooltip";
import { groupsByThread, Load } from "./load";
import {
  drawArea,
  drawPoints,
  drawSeries,
  drawSpans,
  intervalAt,
  type Plot,
  shadeIdle,
} from "./plots";

export interface Row {
  id: string;
  name: string;
  detail: string;
  height: number;
  colour?: string;
  /** What a click on its name selects. */
  filter?: Pick<Address, "process" | "tid">;
  children?: () => Row[];
  /** Whether the timeline's own view shows them from the start. */
  isWorthOpening?: boolean;
  paint?: (plot: Plot) => void;
  describe?: (time: number) => Child;
}

function valueAt(points: Points, time: number, unit: string): string {
  const at = intervalAt(points, time);
  return at === undefined ? "unknown" : withUnit(points.mean[at], unit);
}

function seriesRow(series: Series, index: number): Row {
  const { name, unit, points, figures, device } = series;
  return {
    id: `series ${device} ${index}`,
    name,
    detail: withUnit(figures.mean, unit),
    height: 24,
    paint: (plot) => drawSeries(plot, series),
    describe: (time) => tooltipRow("Value", valueAt(points, time, unit)),
  };
}

function spansRow(spans: Spans, lane: number): Row {
  return {
    id: `spans ${spans.device} ${lane}`,
    name: "GPU contexts",
    detail: integer(spans.labels.length),
    height: 26,
    paint: (plot) => drawSpans(plot, spans),
    describe: (time) => {
      const at = intervalAt(spans, time);
      return at !== undefined && tooltipRow("Context", spans.labels[spans.label[at]]);
    },
  };
}

function gpuLoad(gpu: Gpu): Partial<Row> {
  return {
    height: 46,
    paint: (plot) => {
      shadeIdle(plot, gpu, "idle-shade");
      drawPoints(plot, gpu.load, 100, "gpu");
    },
    describe: (time) => [
      tooltipRow("Busiest engine", valueAt(gpu.load, time, "%")),
      intervalAt(gpu.stretches, time) !== undefined && tooltipRow("State", "idle"),
    ],
  };
}

function deviceRows({ run }: Page): Row[] {
  const devices = new Set([...run.gpus, ...run.series, ...run.spans].map(({ device }) => device));
  return [...devices].flatMap((device) => {
    const gpu = run.gpus.find((each) => each.device === device);
    const series = run.series.filter((each) => each.device === device).map(seriesRow);
    const spans = run.spans.filter((each) => each.device === device).map(spansRow);
    if (!gpu && series.length <= 2) return [...series, ...spans];
    const heading: Row = {
      id: `device ${device}`,
      name: device || "Counters",
      detail: gpu ? "load" : integer(series.length),
      height: 24,
      colour: device ? "gpu" : "counter",
      children: () => series,
      isWorthOpening: true,
      ...(gpu && gpuLoad(gpu)),
    };
    return [heading, ...spans];
  });
}

/** Running time as an area, above a strip that shows which part of the threads waits. */
function paintLoad(plot: Plot, running: Load, waiting: Load | undefined, colour: string): void {
  const rates = running.rates(plot);
  const peak = Math.max(running.fullScale, ...rates);
  const height = plot.height - (waiting ? 5 : 0);
  drawArea(
    { ...plot, height },
    rates.map((rate) => rate / peak),
    colour,
    0.85,
  );
  plot.pen.fillStyle = styleValue("waiting");
  waiting?.rates(plot).forEach((rate, x) => {
    if (!rate) return;
    plot.pen.globalAlpha = rate / Math.max(1, rate + rates[x]);
    plot.pen.fillRect(x, height + 1, 1, 3);
  });
}

function processRows({ run, recording, selection }: Page): Row[] {
  const measures = [selection.filter.measure];
  const waits = run.measures.findIndex((measure) => measure.isWaiting);
  if (waits >= 0 && waits !== measures[0]) measures.push(waits);
  const groups = measures.map((measure) => groupsByThread(recording, measure));
  const weights = recording.threadWeights[measures[0]];

  const loadRow = (threads: number[], colour: string) => {
    const loads = measures.map((measure, at) => {
      const own = threads.map((thread) => groups[at][thread]);
      return new Load(recording.load, run.measures[measure], own);
    });
    return {
      colour,
      detail: loads[0].totalText(threads.reduce((sum, thread) => sum + weights[thread], 0)),
      paint: (plot: Plot) => {
        if (run.gpus.length === 1) shadeIdle(plot, run.gpus[0], "idle-faint");
        paintLoad(plot, loads[0], loads.at(1), colour);
      },
      describe: (time: number) =>
        loads.map((load) => tooltipRow(measureName(load.measure), load.textAt(time))),
    };
  };
  return recording.processes.map(({ name, threads, pids }, rank): Row => {
    const threadRow = (thread: number): Row => {
      const { name: own, tid } = run.threads[thread];
      const row = { id: `thread ${thread}`, name: `${own} ${tid}`, height: 24 };
      return { ...row, filter: { process: name, tid }, ...loadRow([thread], seriesColour(rank)) };
    };
    return {
      id: `process ${name}`,
      name: pids.size > 1 ? `${name} ×${pids.size}` : name,
      height: 30,
      filter: { process: name, tid: undefined },
      children: threads.length > 1 ? () => threads.map(threadRow) : undefined,
      isWorthOpening: threads.length <= 8 && recording.processes.length <= 8,
      ...loadRow(threads, seriesColour(rank)),
    };
  });
}

/** In sections, each of which may be cut short. */
export function timelineRows(page: Page): Row[][] {
  return [deviceRows(page), page.run.recordingLength > 0 ? processRows(page) : []];
}
