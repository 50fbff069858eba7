// The run at a glance: what was recorded, whether to trust it, and every series.

import { threadOfTrack } from "../data/recording";
import type { Series } from "../data/schema";
import { figuresWithin } from "../data/series";
import type { Page } from "../page";
import { drawSeries } from "../timeline/plots";
import { Canvas } from "../ui/canvas";
import { type Child, el } from "../ui/dom";
import {
  weightText,
  duration,
  figure,
  integer,
  measureName,
  percent,
  plural,
  rangeText,
  unknown,
} from "../ui/format";
import { card, figureCell, table, tile } from "../ui/widgets";
import { idleLead, idleSeconds } from "./idle_causes";
import { topFunctions, topProcesses } from "./top_lists";

function tiles(page: Page): HTMLElement {
  const { run, range, selection, hasSamples } = page;
  const measures = run.measures.slice(0, 4).map((measure, index) => {
    const amount = selection.with({ measure: index }).total();
    return tile(
      measureName(measure),
      weightText(measure, amount.weight),
      plural(amount.samples, "sample"),
    );
  });
  const gpus = run.gpus.slice(0, 4).map((gpu) => {
    const { idle, known } = idleSeconds(page, gpu);
    return tile("GPU idle", percent(idle, known, 0), gpu.device);
  });
  return el(
    "div",
    "tiles",
    range
      ? tile("Selected", duration(range.to - range.from), rangeText(range))
      : tile("Length", run.length > 0 ? duration(run.recordingLength || run.length) : "unknown"),
    hasSamples && [measures, tile("Processes", integer(processCount(page)))],
    gpus,
  );
}

/** Folded stacks have no process ids: there a name stands for a process. */
function processCount({ recording, run, selection }: Page): number {
  const { cells } = recording.up;
  const processes = new Set<number | string>();
  selection.forEachGroup(cells, (group) => {
    const { pid, process } = run.threads[threadOfTrack(run, cells.track[group])];
    processes.add(pid < 0 ? process : pid);
  });
  return processes.size;
}

function verdict({ run, hasSamples }: Page): Child {
  if (run.verdict.length)
    return el(
      "div",
      "banner verdict warning",
      run.verdict.map((line) => el("p", "", line)),
    );
  return hasSamples && el("p", "banner verdict", "Nothing was found wrong with this recording.");
}

function seriesRow({ range }: Page, series: Series): HTMLElement {
  const { points } = series;
  const figures = range ? figuresWithin(points, range) : series.figures;
  const shown = range ?? { from: points.begin[0], to: points.end[points.end.length - 1] };
  const plot = new Canvas((pen, width, height) =>
    drawSeries({ pen, width, height, range: shown }, series),
  );
  return el(
    "tr",
    "",
    el("td", { class: "series-name", title: series.name }, series.name),
    el("td", "muted", series.unit),
    (["min", "mean", "max"] as const).map((key) =>
      figureCell(figures ? figure(figures[key]) : unknown),
    ),
    el("td", "plot", plot.element),
  );
}

function seriesCards(page: Page): HTMLElement[] {
  const { series } = page.run;
  return [...new Set(series.map(({ device }) => device))].map((device) => {
    const rows = series
      .filter((each) => each.device === device)
      .map((each) => seriesRow(page, each));
    const headings = ["Series", "Unit", ">Minimum", ">Mean", ">Maximum", ""];
    return card(device || "Counters", "", table("series", headings, rows));
  });
}

function facts({ run }: Page): Child {
  const clocks = run.alignments.map((text) => ({ name: "Clocks", text }));
  const rows = [...run.facts, ...clocks].map(({ name, text }) => [
    el("dt", "", name),
    el("dd", "", text),
  ]);
  return rows.length > 0 && card("This run", "", el("dl", "facts", rows));
}

export function summaryView(page: Page): HTMLElement {
  const all = el("a", { href: page.linkToView("functions") }, "All functions");
  return el(
    "div",
    { class: "pane summary", "data-scroll": "summary" },
    tiles(page),
    idleLead(page),
    verdict(page),
    page.hasSamples &&
      el(
        "div",
        "pair-of-cards",
        card("Hot functions", all, topFunctions(page, page.selection, 8)),
        card("Processes", "", topProcesses(page, 8)),
      ),
    facts(page),
    seriesCards(page),
  );
}
