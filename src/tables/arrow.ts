import { CompressionType, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import { decompress as decompressZstd } from "fzstd";
import lz4 from "lz4js";
import type { Limits } from "../contract/limits.ts";
import { checkArrowSizes } from "./arrow-sizes.ts";
import { joinBatches } from "./arrow-values.ts";
import { checkShape, type Table } from "./table.ts";
import { searchable } from "./text.ts";
import { checkUnpacked } from "./unpack.ts";

/** Steps over the blocks first, since the library would read gigabytes past the end for a damaged block size. */
function unpackLz4(packed: Uint8Array, unpacked: Uint8Array): number {
  const frame = searchable(packed);
  const [hasContentSize, hasBlockSums] = [frame[4] & 0x08, frame[4] & 0x10];
  let at = hasContentSize ? 15 : 7;
  while (frame.readUInt32LE(at) > 0) at += (frame.readUInt32LE(at) & 0x7fffffff) + (hasBlockSums ? 8 : 4);
  return lz4.decompressFrame(packed, unpacked);
}

/** Each fills its second argument, and returns the length that it wrote. */
const CODECS = [
  [CompressionType.LZ4_FRAME, unpackLz4],
  [CompressionType.ZSTD, (packed: Uint8Array, unpacked: Uint8Array) => decompressZstd(packed, unpacked).length],
] as const;

/** Sets the codecs for one table: together they unpack no more than a body may hold. */
function limitCodecs(limits: Limits): void {
  let total = 0;
  for (const [type, fill] of CODECS) {
    const decode = (packed: Uint8Array, length: number): Uint8Array => {
      total += length;
      checkUnpacked(total, limits);
      const unpacked = new Uint8Array(length);
      if (fill(packed, unpacked) !== length) throw new Error("a packed block has the wrong length");
      return unpacked;
    };
    setCompressionCodec(type, { decode } as Parameters<typeof setCompressionCodec>[1]);
  }
}

/** Typed arrays can only view memory at a multiple of their width. */
const aligned = (bytes: Uint8Array): Uint8Array => (bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes));

/** Reads Arrow's file format, which is also Feather, or its stream format, in one piece or several. */
export function readArrow(bytes: Uint8Array | Uint8Array[], limits: Limits): Table {
  for (const piece of [bytes].flat()) checkArrowSizes(piece, limits);
  limitCodecs(limits);
  const source = Array.isArray(bytes) ? bytes : aligned(bytes);
  const { names, children, numRows } = tableFromIPC(source, { useBigInt: true, useDate: true });
  checkShape(numRows, names.length, limits);
  const columns = children.map(({ data }, j) => ({ name: String(names[j]), values: joinBatches(data, numRows) }));
  return { columns, notes: [] };
}
