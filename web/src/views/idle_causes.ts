// A GPU's idle time and its causes within the selection, for the views that tell of them.

import { emptySums } from "../data/cells";
import { forEachWithin, overlap, type Range } from "../data/range";
import type { Gpu, IdleCause } from "../data/schema";
import type { Page } from "../page";
import { type Child, el } from "../ui/dom";
import { coarseDuration, percent } from "../ui/format";
import { functionLink } from "../ui/widgets";

const isVisible = ({ idleShare }: IdleCause) => idleShare >= 0.005;

/** Only the time of the recording is judged. */
export function idleSeconds(
  { run, range: chosen }: Page,
  gpu: Gpu,
): { idle: number; known: number } {
  if (!chosen) return { idle: gpu.idle, known: gpu.idle + gpu.busy };
  const range = { from: chosen.from, to: Math.min(chosen.to, run.recordingLength || run.length) };
  const within = (intervals: Gpu["stretches"]) => {
    let seconds = 0;
    forEachWithin(
      intervals,
      range,
      (at) => (seconds += overlap(range, intervals.begin[at], intervals.end[at])),
    );
    return seconds;
  };
  return { idle: within(gpu.stretches), known: within(gpu.load) };
}

/** In a range, its idle time is set against the busy time of the whole run. */
export function causesWithin(page: Page, index: number, range: Range | undefined): IdleCause[] {
  const { causes } = page.run.gpus[index];
  if (!range) return causes.filter(isVisible);
  const cells = page.recording.idle;
  const sums = emptySums(causes.length);
  cells.forEachGroup(range, (group) => {
    if (cells.track[group] === index) cells.addGroup(group, sums);
  });
  const whole = sums.weight.reduce((sum, weight) => sum + weight, 0);
  return causes
    .map((cause, key) => ({ ...cause, idleShare: sums.weight[key] / whole }))
    .filter(isVisible)
    .sort((a, b) => b.idleShare - b.busyShare - (a.idleShare - a.busyShare));
}

export function causeName(page: Page, cause: IdleCause): Child {
  const event = page.run.measures.findIndex(({ isWaiting }) => isWaiting === cause.isWaiting);
  const href = page.linkToFunction(cause.function, { event: event || undefined });
  const wait = cause.waitsIn ? `waits in ${cause.waitsIn}` : "waits";
  return [functionLink(page, cause.function, href), cause.isWaiting && el("span", "tag", wait)];
}

/** The first cause that stands out; after a wait, also the first function that ran meanwhile. */
export function idleLead(page: Page): Child {
  const { run, range } = page;
  return run.gpus.map((gpu, index) => {
    const causes = causesWithin(page, index, range).filter(({ standsOut }) => standsOut);
    if (!causes.length) return undefined;
    const running = causes[0].isWaiting ? causes.find(({ isWaiting }) => !isWaiting) : undefined;
    const tell = (cause: IdleCause) => [
      causeName(page, cause),
      ` (${percent(cause.idleShare, 1, 0)})`,
    ];
    return el(
      "p",
      "banner lead",
      `${gpu.device} sat idle for ${coarseDuration(idleSeconds(page, gpu).idle, gpu.resolution)}. Meanwhile: `,
      tell(causes[0]),
      running && [", and ", tell(running)],
      ". ",
      el("a", { href: page.linkToView("idle"), class: "action" }, "Why was the GPU idle?"),
    );
  });
}
