const TABLE_BYTES: usize = 256 * 16;

function addTo(buckets: usize, signs: usize, table: usize, pair: v128): void {
  const bucket = buckets + table * TABLE_BYTES + ((<usize>load<u8>(signs + table)) << 4);
  v128.store(bucket, f64x2.add(v128.load(bucket), pair));
}

/**
 * For two columns and 64 sign vectors (8 bytes a row; a set bit is +1), writes the 64 pairs Σ sign·value to `out`.
 * Rows are added into 256 buckets by eight signs at a time, so the cost is 8 additions a row, not 64.
 * `buckets` is 32 KiB of scratch.
 */
export function signedSums(first: usize, second: usize, rows: i32, signs: usize, buckets: usize, out: usize): void {
  memory.fill(buckets, 0, 8 * TABLE_BYTES);
  for (let at: usize = 0; at < (<usize>rows) << 3; at += 8) {
    const pair = v128.load_lane<f64>(second + at, v128.load_zero<f64>(first + at), 1);
    addTo(buckets, signs + at, 0, pair);
    addTo(buckets, signs + at, 1, pair);
    addTo(buckets, signs + at, 2, pair);
    addTo(buckets, signs + at, 3, pair);
    addTo(buckets, signs + at, 4, pair);
    addTo(buckets, signs + at, 5, pair);
    addTo(buckets, signs + at, 6, pair);
    addTo(buckets, signs + at, 7, pair);
  }
  for (let table: usize = 0; table < 8; table++) {
    const start = buckets + table * TABLE_BYTES;
    // Read off the top sign, then fold the table in half to forget it.
    for (let bit = 7; bit >= 0; bit--) {
      const half = (<usize>16) << bit;
      let total = f64x2.splat(0);
      for (let at = start; at < start + half; at += 16) {
        const minus = v128.load(at);
        const plus = v128.load(at + half);
        total = f64x2.add(total, f64x2.sub(plus, minus));
        v128.store(at, f64x2.add(plus, minus));
      }
      v128.store(out + ((table * 8 + bit) << 4), total);
    }
  }
}
