import { forEachWithin, overlap, type Range } from "./range";
import type { Figures, Points } from "./schema";

/** Nothing where no reading covers the range. */
export function figuresWithin(
  points: Points,
  range: Range,
): (Figures & { covered: number }) | undefined {
  const figures = { min: Infinity, mean: 0, max: -Infinity };
  let covered = 0;
  forEachWithin(points, range, (index) => {
    const seconds = overlap(range, points.begin[index], points.end[index]);
    covered += seconds;
    figures.mean += points.mean[index] * seconds;
    figures.min = Math.min(figures.min, (points.min ?? points.mean)[index]);
    figures.max = Math.max(figures.max, (points.max ?? points.mean)[index]);
  });
  return covered > 0 ? { ...figures, covered, mean: figures.mean / covered } : undefined;
}
