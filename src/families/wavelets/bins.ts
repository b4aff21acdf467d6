/** The means of `bins` runs of nearly equal length. */
export function binned(values: Float64Array, bins: number): Float64Array {
  const means = new Float64Array(bins);
  for (let bin = 0, row = 0; bin < bins; bin++) {
    const [start, end] = [row, Math.round(((bin + 1) * values.length) / bins)];
    // Summing offsets keeps the mean of equal values exact.
    let offsets = 0;
    for (; row < end; row++) offsets += values[row] - values[start];
    means[bin] = values[start] + offsets / (end - start);
  }
  return means;
}
