// Puts the page together, and draws it again whenever the address changes.

import {
  describeKeys,
  listenForKeys,
  type Shortcut,
  timeShortcuts,
  viewShortcuts,
} from "./keyboard";
import type { Page } from "./page";
import { tabBar } from "./tab_bar";
import { Timeline } from "./timeline/timeline";
import { button, el, keepingPlace, setChildren } from "./ui/dom";
import { themeButton } from "./ui/theme";
import { hideTooltip } from "./ui/tooltip";
import { views } from "./views/views";

/** Scrolls each element that asks for it to the middle of its pane, unless it is in sight. */
function reveal(root: HTMLElement): void {
  for (const element of root.querySelectorAll("[data-reveal]")) {
    const pane = element.closest(".pane");
    if (!pane) continue;
    const offset = element.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    if (offset < 28 || offset > pane.clientHeight - 28)
      pane.scrollTop += offset - pane.clientHeight / 2;
  }
}

export class App {
  private readonly timeline?: Timeline;
  private readonly bar = el("div", { id: "tab-bar" });
  private readonly main = el("main");
  private readonly help = el("dialog", { "aria-label": "Keys" });
  private readonly theme = themeButton("Light or dark (t)", () => {
    this.timeline?.repaintSoon();
    this.draw();
  });

  constructor(
    private readonly page: Page,
    header: HTMLElement,
  ) {
    if (page.run.length > 0) this.timeline = new Timeline(page);
    const shortcuts = this.shortcuts();
    listenForKeys(shortcuts);
    const close = button({ class: "action" }, "Close", () => this.help.close());
    setChildren(this.help, el("h2", "", "Keys"), el("dl", "facts", describeKeys(shortcuts)), close);
    header.append(
      page.run.embedsSource ? el("span", "tag embeds", "This page embeds source code") : "",
      this.theme,
      button({ title: "Keys (?)", "aria-label": "Keys" }, "?", () => this.help.showModal()),
    );
    const tooltip = el("div", { id: "tooltip", hidden: true });
    setChildren(
      document.body,
      header,
      this.bar,
      this.timeline?.element,
      this.main,
      this.help,
      tooltip,
    );

    addEventListener("hashchange", () => {
      page.readAddress();
      this.draw();
    });
    this.draw();
  }

  private shortcuts(): Shortcut[] {
    const { page, timeline } = this;
    const switchNames = () => {
      page.names.showsTemplates = !page.names.showsTemplates;
      this.draw();
    };
    return [
      ...viewShortcuts(page),
      ...(timeline ? timeShortcuts(page, timeline) : []),
      {
        keys: ["f"],
        help: "Full names, or short ones without template arguments",
        act: switchNames,
      },
      { keys: ["t"], help: "Light or dark", act: () => this.theme.click() },
      { keys: ["?"], help: "This list", act: () => this.help.showModal() },
    ];
  }

  private draw(): void {
    const { page } = this;
    hideTooltip();
    keepingPlace(() => {
      const view = views[page.address.view].build(page);
      document.body.dataset.view = page.address.view;
      this.timeline?.update();
      setChildren(this.bar, tabBar(page));
      this.main.replaceChildren(view);
    });
    reveal(this.main);
  }
}
