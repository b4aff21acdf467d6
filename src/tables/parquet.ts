import { type ColumnData, parquetMetadataAsync, parquetRead, parquetSchema } from "hyparquet";
import { checkCells, type Limits } from "../contract/limits.ts";
import { checkShape, type NamedColumn, type Table } from "./table.ts";
import { joinChunks } from "./typed-values.ts";
import { limitedCodecs } from "./unpack.ts";

export async function readParquet(bytes: Uint8Array, limits: Limits): Promise<Table> {
  const file = {
    byteLength: bytes.length,
    slice: (start: number, end?: number): ArrayBuffer => new Uint8Array(bytes.subarray(start, end)).buffer,
  };
  const metadata = await parquetMetadataAsync(file);
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const rows = Number(metadata.num_rows);
  checkShape(rows, names.length, limits);
  // A column of lists holds more values than rows.
  const stored = metadata.row_groups.flatMap((group) => group.columns);
  checkCells(
    stored.reduce((total, column) => total + Number(column.meta_data?.num_values), 0),
    limits,
  );

  const chunks = new Map(names.map((name): [string, ColumnData[]] => [name, []]));
  const compressors = limitedCodecs(limits);
  await parquetRead({ file, metadata, compressors, onChunk: (chunk) => chunks.get(chunk.columnName)?.push(chunk) });
  const columns = names.map((name): NamedColumn => {
    const ordered = (chunks.get(name) ?? []).sort((a, b) => a.rowStart - b.rowStart);
    return {
      name,
      values: joinChunks(
        ordered.map((chunk) => chunk.columnData),
        rows,
      ),
    };
  });
  return { columns, notes: [] };
}
