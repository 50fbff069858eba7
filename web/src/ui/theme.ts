// Light or dark: as the system has it, until the reader switches.

import { button } from "./dom";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function setTheme(isDark: boolean): void {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
}

export function takeSystemTheme(): void {
  setTheme(prefersDark.matches);
}

/** `redraw` is called after each change, since canvases do not follow the style sheet. */
export function themeButton(title: string, redraw: () => void): HTMLButtonElement {
  prefersDark.addEventListener("change", () => {
    takeSystemTheme();
    redraw();
  });
  return button({ title, "aria-label": "Light or dark", class: "theme" }, "", () => {
    setTheme(document.documentElement.dataset.theme !== "dark");
    redraw();
  });
}
