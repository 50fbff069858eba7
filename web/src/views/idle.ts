// Why was the GPU idle? Its idle stretches, and what the CPU side did during them.

import { forEachWithin, type Range } from "../data/range";
import type { Gpu } from "../data/schema";
import type { Page } from "../page";
import { type Child, el } from "../ui/dom";
import { coarseDuration, duration, moment, percent, plural } from "../ui/format";
import {
  card,
  emptyView,
  figureCell,
  moduleCell,
  note,
  shareCell,
  table,
  tile,
} from "../ui/widgets";
import { causeName, causesWithin, idleSeconds } from "./idle_causes";

const mostCauses = 15;
const mostStretches = 12;
const allTime = { from: -Infinity, to: Infinity };

function causesTable(page: Page, index: number): Child {
  const hasBusy = page.run.gpus[index].busy > 0;
  const causes = causesWithin(page, index, page.range);
  const rows = causes.slice(0, mostCauses).map((cause) => {
    const points = (100 * (cause.idleShare - cause.busyShare)).toFixed(1);
    return el(
      "tr",
      "",
      shareCell(percent(cause.idleShare, 1, 1), cause.idleShare, "idle"),
      shareCell(percent(cause.busyShare, Number(hasBusy), 1), cause.busyShare, "gpu"),
      figureCell(
        hasBusy ? points.replace(/^(?=\d)/, "+") : "",
        cause.standsOut ? "strong" : "muted",
      ),
      el("td", "name", causeName(page, cause)),
      moduleCell(page, cause.function),
    );
  });
  const headings = ["While idle", "While busy", ">Difference", "Function", "Module"];
  return rows.length
    ? table("causes", headings, rows)
    : note("No samples fall into idle time here.");
}

function stretchesCard(page: Page, index: number): HTMLElement {
  const { stretches, resolution } = page.run.gpus[index];
  const found: Range[] = [];
  forEachWithin(stretches, page.range ?? allTime, (at) =>
    found.push({ from: stretches.begin[at], to: stretches.end[at] }),
  );
  const lengthOf = ({ from, to }: Range) => to - from;
  found.sort((a, b) => Math.round((lengthOf(b) - lengthOf(a)) * 1e6));
  const rows = found.slice(0, mostStretches).map((range) => {
    const href = page.linkToRange(range);
    const cause = causesWithin(page, index, range).find(({ standsOut }) => standsOut);
    const text = `${moment(range.from, resolution)} – ${moment(range.to, resolution)} s`;
    return el(
      "tr",
      "",
      el("td", "", el("a", { href, "data-key": href }, text)),
      figureCell(coarseDuration(lengthOf(range), resolution)),
      el("td", "name", cause && causeName(page, cause)),
    );
  });
  const aside =
    found.length > mostStretches
      ? `the longest of ${found.length}`
      : plural(found.length, "stretch", "stretches");
  const content = rows.length
    ? table("stretches", ["When", ">Length", "Stands out"], rows)
    : note("None.");
  return card("Idle stretches", aside, content);
}

function gpuSection(page: Page, gpu: Gpu, index: number): HTMLElement {
  const { range, run, address } = page;
  const { idle, known } = idleSeconds(page, gpu);
  const unknown = range ? Math.max(0, range.to - range.from - known) : gpu.unknown;
  const coarse = (seconds: number) => coarseDuration(seconds, gpu.resolution);
  const aside = range
    ? "this range's idle time against all busy time"
    : "share of self time, running and waiting";
  return el(
    "section",
    "gpu",
    el("h2", "", gpu.device),
    el(
      "div",
      "tiles",
      tile(
        "Idle",
        coarse(idle),
        `${percent(idle, known, 0)} · busiest engine under ${run.idleBelow}%`,
      ),
      tile("Busy", coarse(Math.max(0, known - idle)), percent(Math.max(0, known - idle), known, 0)),
      unknown >= gpu.resolution / 2 &&
        tile("Unknown", coarse(unknown), "not covered by both sources"),
      tile("Resolution", duration(gpu.resolution), "nothing shorter can be seen"),
    ),
    el(
      "div",
      "pair-of-cards",
      page.hasSamples && card("What the CPU did", aside, causesTable(page, index)),
      stretchesCard(page, index),
    ),
    gpu.notes.map((text) => note(text)),
    address.process !== undefined && note("This view covers all processes."),
  );
}

export function idleView(page: Page): HTMLElement {
  const { gpus, alignments } = page.run;
  if (!gpus.length)
    return emptyView(
      "This page has no GPU load. Record with hotline run, or add a log with --gpu FILE.",
    );
  const sections = gpus.map((gpu, index) => gpuSection(page, gpu, index));
  return el(
    "div",
    { class: "pane", "data-scroll": "idle" },
    sections,
    alignments.map((text) => note(text)),
  );
}
