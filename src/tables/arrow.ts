import { type Batch, CompressionType, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import type { Limits } from "../contract/limits.ts";
import { checkShape, type Table } from "./table.ts";
import { type Chunk, joinChunks } from "./typed-values.ts";
import { type Codec, limitedCodecs } from "./unpack.ts";

type LibraryCodec = Parameters<typeof setCompressionCodec>[1];
const decoding = (decode: Codec): LibraryCodec => ({ decode }) as LibraryCodec;

/** A view of the body where the batch is plain numbers, and otherwise an array. */
const valuesOf = (batch: Batch<unknown>): Chunk => batch.slice(0, batch.length) as Chunk;

/** Reads Arrow's stream format and its file format, which is also Feather. */
export function readArrow(bytes: Uint8Array, limits: Limits): Table {
  const codecs = limitedCodecs(limits);
  setCompressionCodec(CompressionType.LZ4_FRAME, decoding(codecs.LZ4_FRAME));
  setCompressionCodec(CompressionType.ZSTD, decoding(codecs.ZSTD));
  // Typed arrays can only view memory at a multiple of their width.
  const aligned = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  const { names, children, numRows } = tableFromIPC(aligned, { useBigInt: true, useDate: true });
  checkShape(numRows, names.length, limits);
  const columns = children.map(({ data }, j) => ({
    name: String(names[j]),
    values: joinChunks(data.map(valuesOf), numRows),
  }));
  return { columns, notes: [] };
}
