// The heaviest processes and functions of a selection.

import type { Address } from "../address";
import { ranked, type Selection, sumAmounts } from "../data/selection";
import type { Page } from "../page";
import { seriesColour } from "../ui/canvas";
import { el } from "../ui/dom";
import { weightText, integer, measureName, percent, plural } from "../ui/format";
import { figureCell, functionLink, moduleCell, processDot, shareCell, table } from "../ui/widgets";

/** The last row sums what was left out, so that the shares add up. */
function restRow(count: number, share: string, columns: number): HTMLElement[] {
  if (count <= 0) return [];
  const text = el("td", { colspan: columns - 1 }, plural(count, "other"));
  return [el("tr", "rest muted", shareCell(share, 0, "none"), text)];
}

export function topFunctions(
  page: Page,
  selection: Selection,
  limit: number,
  change: Partial<Address> = {},
): HTMLElement {
  const { weight, samples } = selection.self();
  const whole = selection.total().weight;
  const functions = ranked(weight);
  const rows: HTMLElement[] = functions
    .slice(0, limit)
    .map((fn) =>
      el(
        "tr",
        "",
        shareCell(percent(weight[fn], whole), weight[fn] / weight[functions[0]]),
        el("td", "name", functionLink(page, fn, page.linkToFunction(fn, change))),
        moduleCell(page, fn),
        figureCell(integer(samples[fn]), "muted"),
      ),
    );
  const rest = functions.slice(limit).reduce((sum, fn) => sum + weight[fn], 0);
  rows.push(...restRow(functions.length - limit, percent(rest, whole), 4));
  return table("top-functions", ["Self", "Function", "Module", ">Samples"], rows);
}

export function topProcesses(page: Page, limit: number): HTMLElement {
  const { selection, recording } = page;
  const processes = selection.byProcess();
  const whole = sumAmounts(processes).weight;
  const rows: HTMLElement[] = processes.slice(0, limit).map((amount) => {
    const { name } = recording.processes[amount.rank];
    return el(
      "tr",
      "",
      shareCell(percent(amount.weight, whole), amount.weight / whole, seriesColour(amount.rank)),
      el(
        "td",
        "name",
        processDot(amount.rank),
        el("a", { href: page.link({ process: name }) }, name),
      ),
      figureCell(weightText(selection.measure, amount.weight), "muted"),
    );
  });
  const rest = sumAmounts(processes.slice(limit)).weight;
  rows.push(...restRow(processes.length - limit, percent(rest, whole), 3));
  return table("top-processes", ["Share", "Process", `>${measureName(selection.measure)}`], rows);
}
