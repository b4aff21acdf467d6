// A matrix is stored by columns, `stride` bytes apart.
import { laneSum } from "./vectors";

const TILE_BYTES: usize = 512 * 8;

function addPair(out: usize, first: v128, second: v128): void {
  v128.store(out, f64x2.add(v128.load(out), f64x2(laneSum(first), laneSum(second))));
}

/** Adds the products of columns a…d with p and q, over an even number of rows, to a 4 × 2 patch of `out`. */
function gramPatch(
  a: usize,
  b: usize,
  c: usize,
  d: usize,
  p: usize,
  q: usize,
  bytes: usize,
  out: usize,
  outStride: usize,
): void {
  let ap = f64x2.splat(0);
  let aq = ap;
  let bp = ap;
  let bq = ap;
  let cp = ap;
  let cq = ap;
  let dp = ap;
  let dq = ap;
  for (let at: usize = 0; at < bytes; at += 16) {
    const left = v128.load(p + at);
    const right = v128.load(q + at);
    let value = v128.load(a + at);
    ap = f64x2.add(ap, f64x2.mul(value, left));
    aq = f64x2.add(aq, f64x2.mul(value, right));
    value = v128.load(b + at);
    bp = f64x2.add(bp, f64x2.mul(value, left));
    bq = f64x2.add(bq, f64x2.mul(value, right));
    value = v128.load(c + at);
    cp = f64x2.add(cp, f64x2.mul(value, left));
    cq = f64x2.add(cq, f64x2.mul(value, right));
    value = v128.load(d + at);
    dp = f64x2.add(dp, f64x2.mul(value, left));
    dq = f64x2.add(dq, f64x2.mul(value, right));
  }
  addPair(out, ap, aq);
  addPair(out + outStride, bp, bq);
  addPair(out + 2 * outStride, cp, cq);
  addPair(out + 3 * outStride, dp, dq);
}

/** Writes the columns' inner products to the square at `out`, whose `side` is `count` rounded up to a multiple of 4. */
export function gram(matrix: usize, stride: usize, count: usize, rows: usize, out: usize, side: usize): void {
  const outStride = side << 3;
  const last = matrix + (count - 1) * stride;
  const evenBytes = (rows >> 1) << 4;
  memory.fill(out, 0, side * outStride);
  for (let start: usize = 0; start < evenBytes; start += TILE_BYTES) {
    const bytes = min(TILE_BYTES, evenBytes - start);
    for (let i: usize = 0; i < count; i += 4) {
      const a = matrix + i * stride;
      for (let j: usize = 0; j < min(count, i + 4); j += 2) {
        const p = matrix + j * stride;
        // Past the edge the last column stands in, and its products land in the padding.
        gramPatch(
          a + start,
          min(a + stride, last) + start,
          min(a + 2 * stride, last) + start,
          min(a + 3 * stride, last) + start,
          p + start,
          min(p + stride, last) + start,
          bytes,
          out + i * outStride + (j << 3),
          outStride,
        );
      }
    }
  }
  for (let i: usize = 0; i < count; i++) {
    for (let j: usize = 0; j <= i; j++) {
      let total = load<f64>(out + i * outStride + (j << 3));
      if (rows & 1) total += load<f64>(matrix + i * stride + evenBytes) * load<f64>(matrix + j * stride + evenBytes);
      store<f64>(out + i * outStride + (j << 3), total);
      store<f64>(out + j * outStride + (i << 3), total);
    }
  }
}

/** out = Σ weight·column over the `count` listed columns. Both lists are padded to a multiple of 4 with weight 0. */
export function combine(
  matrix: usize,
  stride: usize,
  columns: usize,
  weights: usize,
  count: usize,
  rows: usize,
  out: usize,
): void {
  const end = rows << 3;
  memory.fill(out, 0, end);
  for (let k: usize = 0; k < count; k += 4) {
    const a = matrix + <usize>load<u32>(columns + (k << 2)) * stride;
    const b = matrix + <usize>load<u32>(columns + (k << 2), 4) * stride;
    const c = matrix + <usize>load<u32>(columns + (k << 2), 8) * stride;
    const d = matrix + <usize>load<u32>(columns + (k << 2), 12) * stride;
    const wa = v128.load_splat<f64>(weights + (k << 3));
    const wb = v128.load_splat<f64>(weights + (k << 3), 8);
    const wc = v128.load_splat<f64>(weights + (k << 3), 16);
    const wd = v128.load_splat<f64>(weights + (k << 3), 24);
    for (let at: usize = 0; at < end; at += 16) {
      const front = f64x2.add(f64x2.mul(wa, v128.load(a + at)), f64x2.mul(wb, v128.load(b + at)));
      const back = f64x2.add(f64x2.mul(wc, v128.load(c + at)), f64x2.mul(wd, v128.load(d + at)));
      const total = f64x2.add(v128.load(out + at), f64x2.add(front, back));
      if (at + 16 <= end) v128.store(out + at, total);
      else v128.store_lane<f64>(out + at, total, 0);
    }
  }
}
