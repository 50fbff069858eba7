// Figures as text, the same in every locale.

import type { Range } from "../data/range";
import type { Measure } from "../data/schema";

export const unknown = "–";

export function percent(part: number, whole = 1, decimals = 2): string {
  return whole > 0 ? `${((100 * part) / whole).toFixed(decimals)}%` : unknown;
}

export function integer(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${integer(count)} ${count === 1 ? one : many}`;
}

/** At least three significant digits. */
export function figure(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e12) return `${(value / 1e12).toFixed(2)}T`;
  if (size >= 1e9) return `${(value / 1e9).toFixed(2)}G`;
  if (size >= 1e6) return `${(value / 1e6).toFixed(2)}M`;
  if (size >= 1000) return integer(value);
  return String(Number(size >= 1 ? value.toFixed(size >= 10 ? 1 : 2) : value.toPrecision(3)));
}

export function withUnit(value: number, unit: string): string {
  return figure(value) + (unit === "%" || !unit ? unit : ` ${unit}`);
}

export function duration(seconds: number): string {
  if (seconds >= 0.99995 || seconds === 0) return `${seconds.toFixed(seconds >= 100 ? 1 : 2)} s`;
  if (seconds < 1e-6) return "under 1 µs";
  return seconds >= 1e-3 ? `${figure(seconds * 1e3)} ms` : `${figure(seconds * 1e6)} µs`;
}

/** A point on the time axis, with no digit finer than `resolution`. */
export function moment(seconds: number, resolution: number): string {
  return seconds.toFixed(Math.min(6, Math.max(0, Math.ceil(-Math.log10(resolution) - 0.1))));
}

/** A length of time that a GPU source measured, and so is no finer than that. */
export function coarseDuration(seconds: number, resolution: number): string {
  return `${moment(seconds, Math.abs(seconds - Math.round(seconds)) < 0.05 ? resolution : Math.min(resolution, 0.1))} s`;
}

export function rangeText({ from, to }: Range): string {
  return `${Number(from.toFixed(6))} – ${Number(to.toFixed(6))} s`;
}

export function measureName({ name, isWaiting }: Measure): string {
  return isWaiting ? "waiting" : name;
}

export function weightText(measure: Measure, weight: number): string {
  return measure.isTime ? duration(weight / 1e9) : figure(weight);
}
