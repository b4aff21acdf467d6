export function laneSum(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** Σ (a − b)² */
export function squaredDistance(a: usize, b: usize, count: i32): f64 {
  const end = (<usize>count) << 3;
  let even = f64x2.splat(0);
  let odd = even;
  let at: usize = 0;
  for (; at + 32 <= end; at += 32) {
    const first = f64x2.sub(v128.load(a + at), v128.load(b + at));
    const second = f64x2.sub(v128.load(a + at, 16), v128.load(b + at, 16));
    even = f64x2.add(even, f64x2.mul(first, first));
    odd = f64x2.add(odd, f64x2.mul(second, second));
  }
  let total = laneSum(f64x2.add(even, odd));
  for (; at < end; at += 8) {
    const gap = load<f64>(a + at) - load<f64>(b + at);
    total += gap * gap;
  }
  return total;
}

export function dot(a: usize, b: usize, count: i32): f64 {
  const end = (<usize>count) << 3;
  let first = f64x2.splat(0);
  let second = first;
  let third = first;
  let fourth = first;
  let at: usize = 0;
  for (; at + 64 <= end; at += 64) {
    first = f64x2.add(first, f64x2.mul(v128.load(a + at), v128.load(b + at)));
    second = f64x2.add(second, f64x2.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
    third = f64x2.add(third, f64x2.mul(v128.load(a + at, 32), v128.load(b + at, 32)));
    fourth = f64x2.add(fourth, f64x2.mul(v128.load(a + at, 48), v128.load(b + at, 48)));
  }
  let total = laneSum(f64x2.add(f64x2.add(first, second), f64x2.add(third, fourth)));
  for (; at < end; at += 8) total += load<f64>(a + at) * load<f64>(b + at);
  return total;
}

/** out = a·b, element by element. */
export function multiply(a: usize, b: usize, count: i32, out: usize): void {
  const end = (<usize>count) << 3;
  let at: usize = 0;
  for (; at + 16 <= end; at += 16) v128.store(out + at, f64x2.mul(v128.load(a + at), v128.load(b + at)));
  if (at < end) store<f64>(out + at, load<f64>(a + at) * load<f64>(b + at));
}

/** out[i] = (values[positions[i]] − centres[i])·scales[i] */
export function gatherScaled(
  values: usize,
  positions: usize,
  centres: usize,
  scales: usize,
  count: usize,
  out: usize,
): void {
  for (let i: usize = 0; i < count; i++) {
    const value = load<f64>(values + ((<usize>load<u32>(positions + (i << 2))) << 3));
    store<f64>(out + (i << 3), (value - load<f64>(centres + (i << 3))) * load<f64>(scales + (i << 3)));
  }
}
