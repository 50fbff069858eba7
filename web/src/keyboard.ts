// The keys that work in every view, as one table for both their actions and their help.

import { clamp } from "./data/range";
import type { Page } from "./page";
import { tabNames } from "./tab_bar";
import type { Timeline } from "./timeline/timeline";
import { type Child, el } from "./ui/dom";

export interface Shortcut {
  /** As KeyboardEvent.key spells them; `act` gets the index of the one pressed. */
  keys: string[];
  shown?: string;
  help: string;
  act: (index: number) => void;
}

function stepSecond(page: Page, direction: number): void {
  const stride = Math.max(1, Math.round(page.recording.up.cells.step));
  const second = page.range ? Math.floor(page.range.from) + direction * stride : 0;
  const from = clamp(second, 0, Math.ceil(page.run.length) - 1);
  const { view, process } = page.address;
  page.go(
    view === "seconds"
      ? page.linkToSecond(from, process)
      : page.linkToRange({ from, to: from + stride }),
  );
}

function moveEnd(page: Page, timeline: Timeline, direction: number): void {
  const step = Math.max(page.recording.up.cells.step, timeline.viewport.span / 50);
  const { from, to } = page.range ?? { from: 0, to: 0 };
  page.go(page.linkToRange({ from, to: clamp(to + direction * step, from, page.run.length) }));
}

export function timeShortcuts(page: Page, timeline: Timeline): Shortcut[] {
  const { viewport } = timeline;
  const sign = (index: number) => index * 2 - 1;
  return [
    {
      keys: ["ArrowLeft", "ArrowRight"],
      shown: "← →",
      help: "Select the second before or after",
      act: (index) => stepSecond(page, sign(index)),
    },
    {
      keys: ["[", "]"],
      help: "Shorten or lengthen the selection",
      act: (index) => moveEnd(page, timeline, sign(index)),
    },
    {
      keys: ["+", "=", "w"],
      shown: "+ w",
      help: "Zoom the timeline in",
      act: () => timeline.zoomIn(),
    },
    { keys: ["-", "s"], help: "Zoom it out", act: () => viewport.zoom(0.5) },
    { keys: ["a", "d"], help: "Pan it", act: (index) => viewport.pan(sign(index) / 4) },
    { keys: ["0"], help: "Show the whole run", act: () => viewport.showAll() },
  ];
}

export function viewShortcuts(page: Page): Shortcut[] {
  const tabs = tabNames(page);
  const unfiltered = {
    from: undefined,
    to: undefined,
    second: undefined,
    process: undefined,
    tid: undefined,
    zoom: undefined,
  };
  return [
    {
      keys: tabs.map((_, index) => `${index + 1}`),
      help: "Open a view",
      act: (index) => page.go(page.linkToView(tabs[index])),
    },
    { keys: ["/"], help: "Search functions", act: () => document.querySelector("input")?.focus() },
    {
      keys: ["Escape"],
      shown: "Esc",
      help: "Clear the selection",
      act: () => page.go(page.link(unfiltered)),
    },
  ];
}

export function listenForKeys(shortcuts: Shortcut[]): void {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (target instanceof HTMLInputElement && key === "Escape" && !target.value) target.blur();
    const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (isTyping || isTaken || document.querySelector("dialog[open]")) return;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (!shortcut) return;
    event.preventDefault();
    shortcut.act(shortcut.keys.indexOf(key));
  });
}

export function describeKeys(shortcuts: Shortcut[]): Child {
  return shortcuts.map(({ keys, shown, help }) => [
    el(
      "dt",
      "",
      (shown?.split(" ") ?? keys).map((key) => el("kbd", "", key)),
    ),
    el("dd", "", help),
  ]);
}
