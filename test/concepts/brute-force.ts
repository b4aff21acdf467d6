import { directionsFor } from "../../src/families/concepts/chains.ts";
import { times } from "../support/random.ts";

// Every member of each class, listed from its definition, as a flag for each cell.

export const gainOf = (member, gains) => member.reduce((total, flag, cell) => total + flag * gains[cell], 0);
export const largestGain = (members, gains) =>
  members.reduce((largest, member) => Math.max(largest, gainOf(member, gains)), -Infinity);

export const allTails = (cells) => times(cells, (from) => times(cells, (cell) => Number(cell >= from)));

export const allUnions = (cells, count) =>
  times(2 ** cells, (bits) => times(cells, (cell) => (bits >> cell) & 1)).filter(
    (flags) => flags.filter((flag, cell) => flag && !flags[cell - 1]).length <= count,
  );

const onGrid = (side, holds) => times(side * side, (cell) => Number(holds(Math.floor(cell / side), cell % side)));
const distinct = (members) => [...new Map(members.map((member) => [member.join(""), member])).values()];

export function allBoxes(side) {
  const spans = times(side + 1, (to) => times(to + 1, (from) => (k) => from <= k && k < to)).flat();
  return distinct(
    spans.flatMap((across) => spans.map((up) => onGrid(side, (column, row) => across(column) && up(row)))),
  );
}

/** The height of a broken line over a column, in sixtieths of a cell so that it is exact. */
function heightAt(corners, column) {
  const next = corners.findIndex(([across]) => across >= column);
  if (corners[next][0] === column) return 60 * corners[next][1];
  const [[x0, y0], [x1, y1]] = [corners[next - 1], corners[next]];
  return 60 * y0 + (60 * (y1 - y0) * (column - x0)) / (x1 - x0);
}

export function allCurves({ side, spacing, reach, bend, margin }) {
  const heights = times(side + 2 * margin + 1, (level) => level - margin);
  let lines = heights.map((height) => [height]);
  for (let knot = 0; knot < side - 1; knot += spacing) {
    const allowed = (line, next) =>
      Math.abs(next - line.at(-1)) <= reach &&
      (line.length < 2 || Math.abs(next - 2 * line.at(-1) + line.at(-2)) <= bend);
    lines = lines.flatMap((line) => heights.filter((next) => allowed(line, next)).map((next) => [...line, next]));
  }
  const knotted = lines.map((line) => line.map((height, k) => [k * spacing, height]));
  return distinct(knotted.map((knots) => onGrid(side, (column, row) => 60 * row + 30 <= heightAt(knots, column))));
}

export function allPolygons(side) {
  const directions = directionsFor(side);
  const grow = (chain, first) => [
    chain,
    ...directions.flatMap(([run, rise], k) => {
      const [column, height] = [chain.at(-1)[0] + run, chain.at(-1)[1] + rise];
      return k >= first && column < side && height >= 0 && height <= side ? grow([...chain, [column, height]], k) : [];
    }),
  ];
  const tops = times(side, (column) => times(side + 1, (height) => grow([[column, height]], 0))).flat(2);
  const bottoms = tops.map((chain) => chain.map(([column, height]) => [column, side - height]));
  const meet = (top, bottom) =>
    [0, -1].every((k) => top.at(k)[0] === bottom.at(k)[0] && top.at(k)[1] >= bottom.at(k)[1]);
  const covers = (top, bottom) => (column, row) =>
    column >= top[0][0] &&
    column <= top.at(-1)[0] &&
    heightAt(bottom, column) <= 60 * row + 30 &&
    60 * row + 30 <= heightAt(top, column);
  return distinct(
    tops.flatMap((top) =>
      bottoms.filter((bottom) => meet(top, bottom)).map((bottom) => onGrid(side, covers(top, bottom))),
    ),
  );
}
