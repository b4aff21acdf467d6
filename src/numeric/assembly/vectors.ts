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
