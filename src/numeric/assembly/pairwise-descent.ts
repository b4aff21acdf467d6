function get(array: usize, index: usize): f64 {
  return load<f64>(array + (index << 3));
}

function put(array: usize, index: usize, value: f64): void {
  store<f64>(array + (index << 3), value);
}

// The problem in hand: H = scale·Σ parts + diag(ridge), of which a column is summed when it is first visited.
let parts: usize = 0;
let partCount: usize = 0;
let side: usize = 0;
let scale: f64 = 0;
let ridge: usize = 0;
let summed: usize = 0;
let isSummed: usize = 0;

function column(index: usize): usize {
  const offset = (index * side) << 3;
  const out = summed + offset;
  if (load<u8>(isSummed + index)) return out;
  store<u8>(isSummed + index, 1);
  memory.fill(out, 0, side << 3);
  const factor = f64x2.splat(scale);
  for (let part: usize = 0; part < partCount; part++) {
    const source = <usize>load<u32>(parts + (part << 2)) + offset;
    for (let at: usize = 0; at < side << 3; at += 16) {
      v128.store(out + at, f64x2.add(v128.load(out + at), f64x2.mul(factor, v128.load(source + at))));
    }
  }
  put(out, index, get(out, index) + get(ridge, index));
  return out;
}

/** gradient += step·(gaining − losing). Returns the index of its smallest entry. */
function shift(gradient: usize, step: f64, gaining: usize, losing: usize): usize {
  const factor = f64x2.splat(step);
  let front = f64x2.splat(Infinity);
  let back = front;
  for (let at: usize = 0; at < side << 3; at += 32) {
    const a = f64x2.add(
      v128.load(gradient + at),
      f64x2.mul(factor, f64x2.sub(v128.load(gaining + at), v128.load(losing + at))),
    );
    const b = f64x2.add(
      v128.load(gradient + at, 16),
      f64x2.mul(factor, f64x2.sub(v128.load(gaining + at, 16), v128.load(losing + at, 16))),
    );
    v128.store(gradient + at, a);
    v128.store(gradient + at, b, 16);
    front = f64x2.pmin(front, a);
    back = f64x2.pmin(back, b);
  }
  front = f64x2.pmin(front, back);
  const least = f64x2.splat(min(f64x2.extract_lane(front, 0), f64x2.extract_lane(front, 1)));
  for (let index: usize = 0; index < side; index += 2) {
    const found = i64x2.bitmask(f64x2.eq(least, v128.load(gradient + (index << 3))));
    if (found) return index + (found & 1 ? 0 : 1);
  }
  return 0;
}

/**
 * Minimises ½·w'Hw + linear'w over the simplex, from and into `weights`, by moving mass between two entries with an exact
 * line search. H need not be definite. `partAddresses` lists the squares that sum to it; `squareSide` is a multiple of 4.
 * An entry whose linear term is infinite must start at 0, and stays there. `linear` is overwritten by the gradient.
 * `scratch` holds squareSide·(squareSide + 3) numbers.
 */
export function pairwiseDescent(
  partAddresses: usize,
  addressCount: usize,
  squareSide: usize,
  partScale: f64,
  ridgeTerms: usize,
  linear: usize,
  weights: usize,
  scratch: usize,
  smallestGain: f64,
  mostSteps: i32,
): void {
  parts = partAddresses;
  partCount = addressCount;
  side = squareSide;
  scale = partScale;
  ridge = ridgeTerms;
  const zeros = scratch;
  const diagonal = zeros + (side << 3);
  const support = diagonal + (side << 3);
  isSummed = support + (side << 2);
  summed = scratch + 3 * (side << 3);
  memory.fill(scratch, 0, 3 * (side << 3));

  let size: usize = 0;
  let gaining: usize = 0;
  for (let j: usize = 0; j < side; j++) {
    if (get(weights, j) == 0) continue;
    store<u32>(support + (size++ << 2), j);
    gaining = shift(linear, get(weights, j), column(j), zeros);
    put(diagonal, j, get(column(j), j));
  }

  for (let steps = 0; steps < mostSteps; steps++) {
    const products = column(gaining);
    const own = get(products, gaining);
    const least = get(linear, gaining);
    let bestGain: f64 = 0;
    let bestStep: f64 = 0;
    let bestSlot: usize = 0;
    for (let slot: usize = 0; slot < size; slot++) {
      const j = <usize>load<u32>(support + (slot << 2));
      const slope = get(linear, j) - least;
      const step = slope / max(own + get(diagonal, j) - 2 * get(products, j), 1e-14 * own + 1e-300);
      if (step * slope > bestGain) {
        bestGain = step * slope;
        bestStep = step;
        bestSlot = slot;
      }
    }
    if (bestGain <= smallestGain) return;

    const losing = <usize>load<u32>(support + (bestSlot << 2));
    const moved = min(bestStep, get(weights, losing));
    put(weights, losing, get(weights, losing) - moved);
    if (get(weights, losing) == 0) store<u32>(support + (bestSlot << 2), load<u32>(support + (--size << 2)));
    if (get(weights, gaining) == 0) store<u32>(support + (size++ << 2), gaining);
    put(weights, gaining, get(weights, gaining) + moved);
    put(diagonal, gaining, own);
    gaining = shift(linear, moved, products, column(losing));
  }
}
