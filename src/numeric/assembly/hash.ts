const ODD: u64 = 0x9e3779b97f4a7c15;

function absorb(state: u64, word: u64): u64 {
  return rotl<u64>((state ^ word) * ODD, 29);
}

function bitsAt(values: usize, index: i32): u64 {
  // Adding zero merges −0 with 0. Formats also disagree on the bits of NaN.
  const value = load<f64>(values + ((<usize>index) << 3)) + 0.0;
  return isNaN<f64>(value) ? 1 : reinterpret<u64>(value);
}

/** Folds numbers into the four 64-bit words at `state`. */
export function hashNumbers(state: usize, values: usize, count: i32): void {
  let a = absorb(load<u64>(state), count);
  let b = load<u64>(state, 8);
  let c = load<u64>(state, 16);
  let d = load<u64>(state, 24);
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    a = absorb(a, bitsAt(values, i));
    b = absorb(b, bitsAt(values, i + 1));
    c = absorb(c, bitsAt(values, i + 2));
    d = absorb(d, bitsAt(values, i + 3));
  }
  for (; i < count; i++) a = absorb(a, bitsAt(values, i));
  store<u64>(state, a);
  store<u64>(state, b, 8);
  store<u64>(state, c, 16);
  store<u64>(state, d, 24);
}
