import { App } from "./app";
import { readJsonPart } from "./data/parts";
import { loadRecording } from "./data/recording";
import type { Run } from "./data/schema";
import { showDiff } from "./diff/diff_page";
import { Page } from "./page";
import { el } from "./ui/dom";
import { takeSystemTheme } from "./ui/theme";
import { emptyView } from "./ui/widgets";

async function start(): Promise<void> {
  takeSystemTheme();
  if (document.getElementById("part-diff")) return showDiff();
  const run = await readJsonPart<Run>("run");
  const home = el("a", { href: "#summary", class: "brand" }, "hotline");
  const header = el("header", { id: "top" }, home, el("h1", { title: run.title }, run.title));
  document.body.prepend(header);
  new App(new Page(await loadRecording(run)), header);
}

start().catch((error: unknown) => {
  const cause = error instanceof Error ? error.message : String(error);
  document.body.replaceChildren(emptyView(`This page cannot be read: ${cause}.`));
});
