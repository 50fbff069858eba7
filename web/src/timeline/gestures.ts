// The pointer on the timeline: click a second, drag a range, pan and zoom.

import type { Range } from "../data/range";
import type { Page } from "../page";
import type { Viewport } from "./viewport";

/** Calls `moved` for each move that follows a press, and `ended` with whether it was a drag. */
export function followDrag(
  press: PointerEvent,
  moved: (event: PointerEvent) => void,
  ended: (dragged: boolean) => void,
): void {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  let dragged = false;
  const move = (event: PointerEvent) => {
    dragged ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 3;
    if (dragged) moved(event);
  };
  const release = () => {
    listening.abort();
    ended(dragged);
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", () => listening.abort(), options);
}

export function addGestures(
  area: HTMLElement,
  axis: HTMLElement,
  page: Page,
  viewport: Viewport,
  preview: (range: Range) => void,
): void {
  const fractionOf = ({ clientX }: MouseEvent) => {
    const box = axis.getBoundingClientRect();
    return (clientX - box.left) / box.width;
  };

  const pan = (press: PointerEvent) => {
    let last = fractionOf(press);
    const move = (event: PointerEvent) => {
      viewport.pan(last - fractionOf(event));
      last = fractionOf(event);
    };
    followDrag(press, move, () => undefined);
  };

  const select = (press: PointerEvent) => {
    const start = viewport.timeAt(fractionOf(press));
    let range: Range | undefined;
    const move = (event: PointerEvent) => {
      const time = viewport.timeAt(fractionOf(event));
      preview((range = page.snap({ from: Math.min(start, time), to: Math.max(start, time) })));
    };
    followDrag(press, move, (dragged) =>
      page.go(dragged ? page.linkToRange(range) : page.linkToSecond(Math.floor(start))),
    );
  };

  area.addEventListener("pointerdown", (press) => {
    if (!(press.target instanceof HTMLCanvasElement) || press.button === 2) return;
    if (press.target === axis || press.shiftKey || press.button === 1) pan(press);
    else select(press);
  });

  const roll = (event: WheelEvent) => {
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (sideways) {
      viewport.pan((event.deltaX || event.deltaY) / axis.clientWidth);
    } else if (event.ctrlKey || event.metaKey || event.target === axis) {
      viewport.zoom(Math.exp(-event.deltaY / 300), fractionOf(event));
    } else {
      return;
    }
    event.preventDefault();
  };
  area.addEventListener("wheel", roll, { passive: false });
}
