import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { decompress as decompressZstd } from "fzstd";
import { snappyUncompressor } from "hysnappy";
import lz4 from "lz4js";
import type { Limits } from "../contract/limits.ts";
import { counted, malformed, tooLarge } from "../contract/problem.ts";

/** Unpacks bytes whose unpacked length the file states. */
export type Codec = (packed: Uint8Array, length: number) => Uint8Array;

function unpacksTooLarge(limits: Limits): Error {
  return tooLarge(
    `The body unpacks to over ${counted(limits.bodyBytes, "byte")}, the limit. Send fewer rows or columns.`,
  );
}

export function gunzip(packed: Uint8Array, limits: Limits): Uint8Array {
  try {
    return gunzipSync(packed, { maxOutputLength: limits.bodyBytes, chunkSize: 2 ** 18 });
  } catch (error) {
    if (error instanceof RangeError) throw unpacksTooLarge(limits);
    throw malformed(`The body is not valid gzip: ${(error as Error).message}.`);
  }
}

const filling =
  (fill: (packed: Uint8Array, unpacked: Uint8Array) => number): Codec =>
  (packed, length) => {
    const unpacked = new Uint8Array(length);
    if (fill(packed, unpacked) !== length) throw new Error("a packed block has the wrong length");
    return unpacked;
  };

const CODECS = {
  SNAPPY: snappyUncompressor(),
  GZIP: (packed, length) => gunzipSync(packed, { maxOutputLength: length || 1 }),
  BROTLI: (packed, length) => brotliDecompressSync(packed, { maxOutputLength: length || 1 }),
  ZSTD: (packed, length) => decompressZstd(packed, new Uint8Array(length)),
  LZ4_RAW: filling((packed, unpacked) => lz4.decompressBlock(packed, unpacked, 0, packed.length, 0)),
  LZ4_FRAME: filling(lz4.decompressFrame),
} satisfies Record<string, Codec>;

/** The codecs of Arrow and Parquet for one file: together they unpack no more than a body may hold. */
export function limitedCodecs(limits: Limits): Record<keyof typeof CODECS, Codec> {
  let total = 0;
  const limited = Object.entries(CODECS).map(([name, codec]): [string, Codec] => [
    name,
    (packed, length) => {
      total += Math.abs(length);
      if (total > limits.bodyBytes) throw unpacksTooLarge(limits);
      return codec(packed, length);
    },
  ]);
  return Object.fromEntries(limited) as Record<keyof typeof CODECS, Codec>;
}
