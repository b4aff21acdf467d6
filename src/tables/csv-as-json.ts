import type { DecimalMark } from "./csv-cells.ts";

// Lines of numbers are JSON but for their brackets, and V8 parses that several times faster than it converts cells one
// by one. Each function here gives undefined for a block that it cannot read so; the CSV parser then takes it.

const holdsAny = (text: string, signs: string): boolean => [...signs].some((sign) => text.includes(sign));

function parseLines<Cell>(lines: string, width: number): Cell[][] | undefined {
  try {
    const rows: Cell[][] = JSON.parse(`[[${lines.replaceAll("\n", "],[")}]]`);
    return rows.every((row) => row.length === width) ? rows : undefined;
  } catch {
    return undefined;
  }
}

/** For a block of nothing but numbers. */
export function parseNumbers(
  block: string,
  separator: string,
  mark: DecimalMark,
  width: number,
): number[][] | undefined {
  // Every JSON value but a number holds one of these: true and null have a u, and false has an l.
  if (holdsAny(block, '"[{ul')) return undefined;
  if (separator === ",") return mark === "point" ? parseLines(block.trimEnd(), width) : undefined;
  if (block.includes(mark === "point" ? "," : ".")) return undefined;
  return parseLines(block.replaceAll(",", ".").replaceAll(separator, ",").trimEnd(), width);
}

/** A cell without quotes that is not a JSON number, after its comma or line end. */
const BARE_TEXT = /([,\n])(?!-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?[,\n])([^,\n"]*)(?=[,\n])/g;

/** For commas between cells and decimal points, with some text or gaps among the numbers. */
export function parseMixed(block: string, width: number): (number | string)[][] | undefined {
  if (holdsAny(block, "[{\\") || !block.endsWith("\n")) return undefined;
  const lines = `\n${block}`.replace(BARE_TEXT, '$1"$2"').slice(1, -1);
  const rows = parseLines<number | string>(lines, width);
  // A line end inside quotes has become brackets.
  return rows?.length === lines.split("\n").length ? rows : undefined;
}
