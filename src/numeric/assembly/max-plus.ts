// Dynamic programmes over gains that are never NaN, which lets them use the fast pseudo-maximum.

/** The largest sum of `gains` over at most `runs` disjoint runs. `states` is 32·⌈runs/2⌉ bytes of scratch. */
export function bestRunsSum(gains: usize, count: i32, runs: i32, states: usize): f64 {
  // Each pair of runs has two vectors: the best sums so far with that run still open, and with it closed.
  const end = states + ((<usize>((runs + 1) >> 1)) << 5);
  memory.fill(states, 0, end - states);
  for (let at: usize = 0; at < (<usize>count) << 3; at += 8) {
    const gain = v128.load64_splat(gains + at);
    let earlier = f64x2.splat(0);
    for (let state = states; state < end; state += 32) {
      const closed = v128.load(state, 16);
      const open = f64x2.add(f64x2.pmax(v128.load(state), f64x2.shuffle(earlier, closed, 1, 2)), gain);
      v128.store(state, open);
      v128.store(state, f64x2.pmax(closed, open), 16);
      earlier = closed;
    }
  }
  return load<f64>(end - (runs & 1 ? 16 : 8));
}

/**
 * The largest sum over a box of a square grid. `sums` has each column's running sums, side + 1 from 0, and `runs` is as
 * many numbers of scratch. For each bottom, Kadane's scan goes across the columns for two tops at a time.
 */
export function bestBoxSum(sums: usize, side: i32, runs: usize): f64 {
  const stride = (<usize>(side + 1)) << 3;
  const zero = f64x2.splat(0);
  let best = zero;
  for (let bottom = 0; bottom < side; bottom++) {
    memory.fill(runs, 0, stride);
    for (let column = sums; column < sums + <usize>side * stride; column += stride) {
      const below = v128.load64_splat(column + ((<usize>bottom) << 3));
      for (let top = side - 1; top >= bottom; top -= 2) {
        const at = (<usize>top) << 3;
        const run = f64x2.pmax(f64x2.add(v128.load(runs + at), f64x2.sub(v128.load(column + at), below)), zero);
        v128.store(runs + at, run);
        best = f64x2.pmax(best, run);
      }
    }
  }
  return max(f64x2.extract_lane(best, 0), f64x2.extract_lane(best, 1));
}

/** target[i] = max(target[i], from[i] + gains[i]), for ascending i. `target` may lie two or more entries after `from`. */
export function relax(target: usize, from: usize, gains: usize, count: i32): void {
  const end = (<usize>count) << 3;
  let at: usize = 0;
  for (; at + 16 <= end; at += 16) {
    const reached = f64x2.add(v128.load(from + at), v128.load(gains + at));
    v128.store(target + at, f64x2.pmax(v128.load(target + at), reached));
  }
  if (at < end) store<f64>(target + at, max(load<f64>(target + at), load<f64>(from + at) + load<f64>(gains + at)));
}

/** target[i] += gains[i] */
export function accumulate(target: usize, gains: usize, count: i32): void {
  const end = (<usize>count) << 3;
  let at: usize = 0;
  for (; at + 16 <= end; at += 16) v128.store(target + at, f64x2.add(v128.load(target + at), v128.load(gains + at)));
  if (at < end) store<f64>(target + at, load<f64>(target + at) + load<f64>(gains + at));
}
