import type { Cell, Column } from "../contract/building-blocks.ts";
import { ColumnBuilder } from "./table.ts";

/** A run of one column's values, as the Arrow and Parquet libraries give it. */
export type Chunk = ArrayLike<unknown> & Iterable<unknown>;

const isNumberArray = (values: unknown): values is Float64Array =>
  ArrayBuffer.isView(values) && !(values instanceof BigInt64Array || values instanceof BigUint64Array);

function toCell(value: unknown): Cell {
  if (typeof value === "number" || typeof value === "string" || typeof value === "boolean") return value;
  if (value === null || value === undefined) return null;
  // An id past 2^53 keeps its digits, so that two groups never merge.
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Date) return value.toJSON();
  // A list may hold a row's probabilities or features. Bytes are kept as text, like anything else.
  if (value instanceof Uint8Array) return Buffer.from(value).toString("hex");
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const cells = Array.from(value as Chunk, toCell);
    if (cells.every((cell) => cell === null || typeof cell === "number")) {
      return cells.map((cell) => (Number.isNaN(cell) ? null : cell));
    }
  }
  return JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part));
}

/** Joins a column's chunks. A lone Float64Array is used where it lies. */
export function joinChunks(chunks: readonly Chunk[], rows: number): Column {
  if (chunks.reduce((total, chunk) => total + chunk.length, 0) !== rows)
    throw new Error("its columns differ in length");
  if (chunks.length === 1 && chunks[0] instanceof Float64Array) return chunks[0];
  const column = new ColumnBuilder(rows);
  let row = 0;
  for (const chunk of chunks) {
    if (isNumberArray(chunk)) column.numbers.set(chunk, row);
    else copyCells(chunk, column, row);
    row += chunk.length;
  }
  return column.finish(rows);
}

function copyCells(chunk: Chunk, column: ColumnBuilder, start: number): void {
  const { numbers } = column;
  for (let i = 0; i < chunk.length; i++) {
    const value = chunk[i];
    if (typeof value === "number") numbers[start + i] = value;
    else column.set(start + i, toCell(value));
  }
}
