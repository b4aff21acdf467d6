// A ring is a circular sequence of an even `count` of floats, followed by 8 that repeat its start and 8 of slack, so that
// a block of 8 can be read from any position. Only the two filters read past `count`, and they renew the repeat first.

import { laneSum } from "./vectors";

function repeatStart(ring: usize, bytes: usize): void {
  for (let at: usize = 0; at < 64; at += 8) store<f64>(ring + bytes + at, load<f64>(ring + at));
}

function plusProduct(total: v128, a: v128, b: v128): v128 {
  return f64x2.add(total, f64x2.mul(a, b));
}

/** smooth[i] = Σ low[k]·ring[i + k·step], and detail likewise. `taps` holds the pairs low[k], high[k]. */
export function analyse(
  ring: usize,
  smooth: usize,
  detail: usize,
  count: i32,
  step: i32,
  taps: usize,
  length: i32,
): void {
  const bytes = (<usize>count) << 3;
  const stride = (<usize>(step % count)) << 3;
  const lastTap = taps + ((<usize>length) << 4);
  repeatStart(ring, bytes);
  for (let at: usize = 0; at < bytes; at += 64) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let d0 = s0;
    let d1 = s0;
    let d2 = s0;
    let d3 = s0;
    let from = at;
    for (let tap = taps; tap < lastTap; tap += 16) {
      const low = v128.load64_splat(tap);
      const high = v128.load64_splat(tap, 8);
      let pair = v128.load(ring + from);
      s0 = plusProduct(s0, low, pair);
      d0 = plusProduct(d0, high, pair);
      pair = v128.load(ring + from, 16);
      s1 = plusProduct(s1, low, pair);
      d1 = plusProduct(d1, high, pair);
      pair = v128.load(ring + from, 32);
      s2 = plusProduct(s2, low, pair);
      d2 = plusProduct(d2, high, pair);
      pair = v128.load(ring + from, 48);
      s3 = plusProduct(s3, low, pair);
      d3 = plusProduct(d3, high, pair);
      from += stride;
      if (from >= bytes) from -= bytes;
    }
    storeBlock(smooth + at, s0, s1, s2, s3);
    storeBlock(detail + at, d0, d1, d2, d3);
  }
}

function storeBlock(at: usize, first: v128, second: v128, third: v128, fourth: v128): void {
  v128.store(at, first);
  v128.store(at, second, 16);
  v128.store(at, third, 32);
  v128.store(at, fourth, 48);
}

/** out[i] = ½ Σ (low[k]·smooth[i − k·step] + high[k]·detail[i − k·step]), which undoes `analyse`. */
export function synthesise(
  out: usize,
  smooth: usize,
  detail: usize,
  count: i32,
  step: i32,
  taps: usize,
  length: i32,
): void {
  const bytes = (<usize>count) << 3;
  const stride = bytes - ((<usize>(step % count)) << 3);
  const lastTap = taps + ((<usize>length) << 4);
  const half = f64x2.splat(0.5);
  repeatStart(smooth, bytes);
  repeatStart(detail, bytes);
  for (let at: usize = 0; at < bytes; at += 64) {
    let t0 = f64x2.splat(0);
    let t1 = t0;
    let t2 = t0;
    let t3 = t0;
    let from = at;
    for (let tap = taps; tap < lastTap; tap += 16) {
      const low = v128.load64_splat(tap);
      const high = v128.load64_splat(tap, 8);
      const s = smooth + from;
      const d = detail + from;
      t0 = f64x2.add(t0, plusProduct(f64x2.mul(low, v128.load(s)), high, v128.load(d)));
      t1 = f64x2.add(t1, plusProduct(f64x2.mul(low, v128.load(s, 16)), high, v128.load(d, 16)));
      t2 = f64x2.add(t2, plusProduct(f64x2.mul(low, v128.load(s, 32)), high, v128.load(d, 32)));
      t3 = f64x2.add(t3, plusProduct(f64x2.mul(low, v128.load(s, 48)), high, v128.load(d, 48)));
      from += stride;
      if (from >= bytes) from -= bytes;
    }
    storeBlock(out + at, f64x2.mul(t0, half), f64x2.mul(t1, half), f64x2.mul(t2, half), f64x2.mul(t3, half));
  }
}

function squareAt(values: usize, index: i32): f64 {
  const value = load<f64>(values + ((<usize>index) << 3));
  return value * value;
}

/** out[i] = the mean of detail² over i ± radius, around the ring. The radius is under half of `count`. */
export function poolSquares(out: usize, detail: usize, count: i32, radius: i32): void {
  const share = 1.0 / <f64>(2 * radius + 1);
  let total = squareAt(detail, 0);
  for (let i = 1; i <= radius; i++) total += squareAt(detail, i) + squareAt(detail, count - i);
  let entering = radius + 1;
  let leaving = count - radius;
  for (let i = 0; i < count; i++) {
    store<f64>(out + ((<usize>i) << 3), total * share);
    if (entering === count) entering = 0;
    if (leaving === count) leaving = 0;
    total += squareAt(detail, entering++) - squareAt(detail, leaving++);
  }
}

/** out = (variance / energy)², where the energy is `values`, or their squares. It may overwrite `values`. */
export function weakness(out: usize, values: usize, square: bool, variance: usize, count: i32): void {
  const floor = f64x2.splat(1e-30);
  for (let at: usize = 0; at < (<usize>count) << 3; at += 16) {
    const pair = v128.load(values + at);
    const ratio = f64x2.div(v128.load(variance + at), f64x2.pmax(square ? f64x2.mul(pair, pair) : pair, floor));
    v128.store(out + at, f64x2.mul(ratio, ratio));
  }
}

/** out = base + weight · detail · max(0, 1 − threshold² · weak) */
export function addShrunk(
  out: usize,
  base: usize,
  detail: usize,
  weak: usize,
  threshold: f64,
  weight: f64,
  count: i32,
): void {
  const whole = f64x2.splat(weight);
  const slope = f64x2.splat(weight * threshold * threshold);
  const zero = f64x2.splat(0);
  for (let at: usize = 0; at < (<usize>count) << 3; at += 16) {
    const kept = f64x2.pmax(f64x2.sub(whole, f64x2.mul(slope, v128.load(weak + at))), zero);
    v128.store(out + at, plusProduct(v128.load(base + at), kept, v128.load(detail + at)));
  }
}

/** Σ probe · (detail · max(0, 1 − threshold² · weak) − before) */
export function shrunkChange(probe: usize, detail: usize, weak: usize, threshold: f64, before: usize, count: i32): f64 {
  const one = f64x2.splat(1);
  const slope = f64x2.splat(threshold * threshold);
  const zero = f64x2.splat(0);
  let total = zero;
  for (let at: usize = 0; at < (<usize>count) << 3; at += 16) {
    const kept = f64x2.pmax(f64x2.sub(one, f64x2.mul(slope, v128.load(weak + at))), zero);
    const change = f64x2.sub(f64x2.mul(kept, v128.load(detail + at)), v128.load(before + at));
    total = plusProduct(total, v128.load(probe + at), change);
  }
  return laneSum(total);
}

/** out = detail · pilot² / (pilot² + damping · variance) */
export function wiener(out: usize, detail: usize, pilot: usize, variance: usize, damping: f64, count: i32): void {
  const scale = f64x2.splat(damping);
  for (let at: usize = 0; at < (<usize>count) << 3; at += 16) {
    const energy = f64x2.mul(v128.load(pilot + at), v128.load(pilot + at));
    const kept = f64x2.div(energy, plusProduct(energy, scale, v128.load(variance + at)));
    v128.store(out + at, f64x2.mul(kept, v128.load(detail + at)));
  }
}

/** Σ probe · (after − before) */
export function probedChange(probe: usize, after: usize, before: usize, count: i32): f64 {
  let total = f64x2.splat(0);
  for (let at: usize = 0; at < (<usize>count) << 3; at += 16) {
    total = plusProduct(total, v128.load(probe + at), f64x2.sub(v128.load(after + at), v128.load(before + at)));
  }
  return laneSum(total);
}
