// Building elements. Every string that is a child becomes a text node, and so never markup.

export type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined>;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (Array.isArray(child)) fill(element, {}, child);
    else if (child) element.append(child);
  }
  return element;
}

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const named = typeof attributes === "string" ? { class: attributes || undefined } : attributes;
  return fill(document.createElement(tag), named, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function setChildren(element: Element, ...children: Child[]): void {
  element.replaceChildren();
  fill(element, {}, children);
}

export function button(attributes: Attributes, label: Child, act: () => void): HTMLButtonElement {
  const element = el("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", act);
  return element;
}

/** Runs `rebuild`, and carries focus and scroll positions over to the elements of the same key. */
export function keepingPlace(rebuild: () => void): void {
  const focused = document.activeElement?.getAttribute("data-key");
  const scrolls = new Map<string | undefined, number>();
  const scrollers = () => document.querySelectorAll<HTMLElement>("[data-scroll]");
  for (const element of scrollers()) scrolls.set(element.dataset.scroll, element.scrollTop);
  rebuild();
  for (const element of scrollers()) {
    const top = scrolls.get(element.dataset.scroll);
    if (top) element.scrollTop = top;
  }
  if (!focused) return;
  const selector = `[data-key="${CSS.escape(focused)}"]`;
  document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });
}
