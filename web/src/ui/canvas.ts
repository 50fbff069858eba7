// Canvases that follow their CSS size, and the style sheet's colours for drawing on them.

export type Pen = CanvasRenderingContext2D;
export type Painter = (pen: Pen, width: number, height: number) => void;

export class Canvas {
  readonly element = document.createElement("canvas");
  private width = 0;
  private height = 0;

  constructor(private readonly painter: Painter) {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      ({ width: this.width, height: this.height } = contentRect);
      if (this.element.isConnected) this.paint();
      else observer.disconnect();
    });
    observer.observe(this.element);
  }

  paint(): void {
    const { element, width, height } = this;
    const pen = element.getContext("2d");
    if (!pen || !width || !height) return;
    element.width = Math.round(width * devicePixelRatio);
    element.height = Math.round(height * devicePixelRatio);
    pen.scale(element.width / width, element.height / height);
    pen.font = `11.5px ${styleValue("sans")}`;
    pen.textRendering = "optimizeSpeed"; // Without ligatures, which turn "0x" into "0×".
    pen.textBaseline = "middle";
    this.painter(pen, width, height);
  }
}

export function styleValue(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** The name of the style sheet's colour for the nth of many things. */
export function seriesColour(rank: number): string {
  return `series-${rank % 8}`;
}

/** Writes as much of `text` as fits. */
export function putLabel(pen: Pen, text: string, x: number, y: number, room: number): void {
  if (room < 18) return;
  let label = text.slice(0, Math.ceil(room / 3));
  let length = label.length;
  for (let width; length > 1 && (width = pen.measureText(label).width) > room; ) {
    length = Math.min(length - 1, Math.floor((length * room) / width));
    label = `${text.slice(0, length)}…`;
  }
  if (length > 1 || text.length === 1) pen.fillText(label, x, y);
}
