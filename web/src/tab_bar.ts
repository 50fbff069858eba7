// The tabs, and what is selected: each part of the filter is a chip that removes it.

import { type ViewName, viewNames } from "./address";
import type { Page } from "./page";
import { type Child, el } from "./ui/dom";
import { measureName, rangeText } from "./ui/format";
import { choices } from "./ui/widgets";
import { views } from "./views/views";

export function tabNames(page: Page): ViewName[] {
  return viewNames.filter((name) => views[name].hasContent(page));
}

function chips(page: Page): Child {
  const { process, tid } = page.address;
  const chip = (text: string, href: string) =>
    el(
      "a",
      { class: "chip", href, title: "Remove this filter (Esc removes all)" },
      el("span", "", text),
    );
  return [
    page.range && chip(rangeText(page.range), page.linkToRange(undefined)),
    process !== undefined && chip(process, page.link({ process: undefined, tid: undefined })),
    tid !== undefined && chip(`thread ${tid}`, page.link({ tid: undefined })),
  ];
}

function measureChoice(page: Page): Child {
  const { measures } = page.run;
  if (measures.length < 2) return undefined;
  const links = measures.map((measure, event) => ({
    name: measureName(measure),
    href: page.link({ event: event || undefined }),
    current: event === page.selection.filter.measure,
  }));
  if (links.length <= 3) return choices("Event", links);
  const options = links.map(({ name, current }) => el("option", { selected: current }, name));
  const menu = el("select", { "aria-label": "Event", "data-key": "event" }, options);
  menu.addEventListener("change", () => page.go(links[menu.selectedIndex].href));
  return menu;
}

export function tabBar(page: Page): Child {
  const tabs = tabNames(page).map((name, index) => {
    const attributes = {
      href: page.linkToView(name),
      title: `Key ${index + 1}`,
      "data-key": `tab ${name}`,
    };
    return el(
      "a",
      { ...attributes, "aria-current": name === page.address.view && "page" },
      views[name].title,
    );
  });
  return [
    el("nav", { class: "tabs", "aria-label": "Views" }, tabs),
    el("div", "filters", chips(page), measureChoice(page)),
  ];
}
