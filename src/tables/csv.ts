import type { Label, Note } from "../contract/building-blocks.ts";
import type { Limits } from "../contract/limits.ts";
import { counted, quoteSome, rowName, unprocessable } from "../contract/problem.ts";
import { Blocks } from "./csv-blocks.ts";
import { CellReader, type DecimalMark } from "./csv-cells.ts";
import { extent, findLayout, splitRows } from "./csv-layout.ts";
import { ColumnBuilder, checkShape, type Table } from "./table.ts";

export interface CsvSettings {
  decimal?: DecimalMark;
  /** Cells that are one of these texts stay text. */
  classes?: readonly Label[];
}

/** The code of the note that says that the table's rows are no longer numbered as in the file. */
export const EMPTY_ROWS = "empty-rows";

const HEAD_LINES = 32;
const BLOCK_BYTES = 2 ** 16;
// Every JSON value but a number holds one of these: true and null have a u, and false has an l.
const NOT_IN_NUMBERS = [...'"[{ul'];

/**
 * Lines of plain numbers are JSON but for their brackets, and V8 parses that several times faster than it converts
 * cells one by one. Any other block gives undefined.
 */
function parsePlainNumbers(block: string, separator: string, width: number): number[][] | undefined {
  if (NOT_IN_NUMBERS.some((sign) => block.includes(sign))) return undefined;
  if (separator !== "," && block.includes(",")) return undefined;
  const lines = (separator === "," ? block : block.replaceAll(separator, ",")).trimEnd();
  try {
    const rows: number[][] = JSON.parse(`[[${lines.replaceAll("\n", "],[")}]]`);
    return rows.every((row) => row.length === width) ? rows : undefined;
  } catch {
    return undefined;
  }
}

/** Turns rows into columns. */
class RowCollector {
  readonly columns: ColumnBuilder[];
  rows = 0;
  /** Rows of nothing but separators, with data after them. */
  emptyRows = 0;
  private emptyRowsSoFar = 0;

  constructor(width: number, capacity: number) {
    this.columns = Array.from({ length: width }, () => new ColumnBuilder(capacity));
  }

  addNumbers(rows: readonly number[][]): void {
    const start = this.rows;
    for (let j = 0; j < this.columns.length; j++) {
      const { numbers } = this.columns[j];
      for (let i = 0; i < rows.length; i++) numbers[start + i] = rows[i][j];
    }
    this.advance(rows.length);
  }

  addTexts(rows: readonly string[][], reader: CellReader): void {
    const width = this.columns.length;
    for (const cells of rows) {
      const filled = extent(cells);
      if (filled === 0) {
        if (cells.length > 1) this.emptyRowsSoFar++;
        continue;
      }
      if (cells.length < width || filled > width) {
        throw unprocessable(
          `The table's ${rowName(this.rows)} (${quoteSome(cells, 3)}) has ${counted(cells.length, "cell")}, but the header has ${width}. Give every row one cell per name, and quote cells that hold the separator.`,
        );
      }
      for (let j = 0; j < width; j++) this.columns[j].set(this.rows, reader.read(cells[j]));
      this.advance(1);
    }
  }

  private advance(rows: number): void {
    this.rows += rows;
    this.emptyRows = this.emptyRowsSoFar;
  }
}

export function readCsv(bytes: Uint8Array, limits: Limits, { decimal, classes = [] }: CsvSettings): Table {
  const blocks = new Blocks(bytes);
  const { separator, names, titleLines, rows } = findLayout(blocks.takeLines(HEAD_LINES));
  checkShape(blocks.lineEnds, names.length, limits);
  const reader = new CellReader(rows.flat(), separator, decimal, classes);
  const collector = new RowCollector(names.length, blocks.lineEnds);
  collector.addTexts(rows, reader);
  while (!blocks.done) {
    const block = blocks.takeBytes(BLOCK_BYTES);
    const numbers = reader.mark === "point" && parsePlainNumbers(block, separator, names.length);
    if (numbers) collector.addNumbers(numbers);
    else collector.addTexts(splitRows(block, separator), reader);
  }

  const notes: Note[] = [];
  if (titleLines > 0)
    notes.push({ code: "title", message: `Skipped ${counted(titleLines, "line")} above the header.` });
  if (collector.emptyRows > 0) {
    notes.push({ code: EMPTY_ROWS, message: `Skipped ${counted(collector.emptyRows, "row")} of empty cells.` });
  }
  return { columns: names.map((name, j) => ({ name, values: collector.columns[j].finish(collector.rows) })), notes };
}
