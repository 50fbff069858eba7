import { type Child, el, setChildren } from "./dom";

/** Shows what `describe` says about the point under the pointer, relative to `target`. */
export function addTooltip(target: HTMLElement, describe: (x: number, y: number) => Child): void {
  target.addEventListener("pointermove", (event) => {
    const tip = document.getElementById("tooltip");
    const box = target.getBoundingClientRect();
    const content = describe(event.clientX - box.left, event.clientY - box.top);
    if (!tip || !content) return hideTooltip();
    setChildren(tip, content);
    tip.hidden = false;
    const below = event.clientY + 18;
    const fitsBelow = below + tip.offsetHeight < innerHeight;
    const left = Math.max(4, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8));
    const top = fitsBelow ? below : event.clientY - tip.offsetHeight - 10;
    tip.style.translate = `${left}px ${top}px`;
  });
  target.addEventListener("pointerleave", hideTooltip);
}

export function hideTooltip(): void {
  document.getElementById("tooltip")?.setAttribute("hidden", "");
}

export function tooltipRow(name: string, value: string): HTMLElement {
  return el("div", "pair", el("span", "muted", name), el("span", "", value));
}
