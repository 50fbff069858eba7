// The views, in the order of their tabs.

import type { ViewName } from "../address";
import type { Page } from "../page";
import { el } from "../ui/dom";
import { emptyView, note } from "../ui/widgets";
import { codeView } from "./code";
import { flameView } from "./flame";
import { functionsView } from "./functions";
import { idleView } from "./idle";
import { secondsView } from "./seconds";
import { summaryView } from "./summary";

export interface View {
  title: string;
  /** Whether it gets a tab. Its address works either way. */
  hasContent(page: Page): boolean;
  build(page: Page): HTMLElement;
}

/** The timeline itself is above every view, and takes the room that this one leaves. */
function timelineView({ run }: Page): HTMLElement {
  if (!run.length) return emptyView("The samples have no times.");
  const usage =
    "Click to open a second, drag to select a range. Ctrl and the wheel zoom, Shift and a drag pans.";
  return el(
    "div",
    "pane",
    [usage, ...run.alignments].map((text) => note(text)),
  );
}

const hasTime = ({ run }: Page) => run.length > 0;
const hasSamples = (page: Page) => page.hasSamples;

export const views: Record<ViewName, View> = {
  summary: { title: "Summary", hasContent: () => true, build: summaryView },
  timeline: { title: "Timeline", hasContent: hasTime, build: timelineView },
  seconds: { title: "Seconds", hasContent: hasTime, build: secondsView },
  idle: { title: "GPU idle", hasContent: ({ run }) => run.gpus.length > 0, build: idleView },
  flame: { title: "Flame graph", hasContent: hasSamples, build: flameView },
  functions: { title: "Functions", hasContent: hasSamples, build: functionsView },
  code: { title: "Code", hasContent: ({ run }) => run.listed.length > 0, build: codeView },
};
