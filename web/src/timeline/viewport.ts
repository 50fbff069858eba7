// The part of the time axis that is in sight.

import { clamp, type Range } from "../data/range";

const narrowest = 0.002;

export class Viewport {
  range: Range;

  constructor(
    private readonly length: number,
    private readonly changed: () => void,
    firstLength: number,
  ) {
    this.range = { from: 0, to: firstLength };
  }

  get span(): number {
    return this.range.to - this.range.from;
  }

  timeAt(fraction: number): number {
    return this.range.from + clamp(fraction, 0, 1) * this.span;
  }

  fractionAt(time: number): number {
    return clamp((time - this.range.from) / this.span, 0, 1);
  }

  show({ from, to }: Range): void {
    const span = Math.min(this.length, Math.max(narrowest, to - from));
    const start = clamp(from, 0, this.length - span);
    this.range = { from: start, to: start + span };
    this.changed();
  }

  showAll(): void {
    this.show({ from: 0, to: this.length });
  }

  /** Narrows it by `factor`; the time at `fraction` of its width stays in place. */
  zoom(factor: number, fraction = 0.5): void {
    const span = Math.max(narrowest, this.span / factor);
    const from = this.timeAt(fraction) - span * fraction;
    this.show({ from, to: from + span });
  }

  pan(widths: number): void {
    const shift = widths * this.span;
    this.show({ from: this.range.from + shift, to: this.range.to + shift });
  }
}
