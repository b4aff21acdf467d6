/** Spreads each value along one direction of the grid, fading by `decay` a cell. */
function blur(values: Float64Array, side: number, along: number, between: number, decay: number): Float64Array {
  const blurred = new Float64Array(values.length);
  for (let line = 0; line < side; line++) {
    for (let k = 0, forward = 0, backward = 0; k < side; k++) {
      const [ahead, behind] = [line * between + k * along, line * between + (side - 1 - k) * along];
      forward = decay * forward + values[ahead];
      blurred[ahead] += forward;
      blurred[behind] += decay * backward;
      backward = decay * backward + values[behind];
    }
  }
  return blurred;
}

/**
 * Breaks ties between regions: each cell leans toward the labels near it, so the border runs midway between the classes
 * instead of hugging one. The leanings add up to at most 1/4, so the best region is still a best one for whole `gains`.
 */
export function centred(gains: Float64Array, side: number, rows: number): Float64Array {
  // The leaning fades over half the usual distance between rows.
  const decay = Math.exp(-Math.min(1, (2 * Math.sqrt(rows)) / side));
  const smooth = (values: Float64Array): Float64Array => blur(blur(values, side, 1, side, decay), side, side, 1, decay);
  const [votes, weights] = [smooth(gains), smooth(gains.map(Math.abs))];
  return gains.map((gain, cell) =>
    weights[cell] > 0 ? gain + votes[cell] / weights[cell] / (4 * gains.length) : gain,
  );
}
