import { plusScaled, product, sum } from "../../numeric/vectors.ts";
import { Cells, TERMS } from "./cells.ts";
import { PiecePosterior } from "./piece-posterior.ts";
import { NUDGE, type Smoother } from "./probes.ts";

const REFINEMENTS = 3;
const EVEN_CELLS = 48;
const CELLS_PER_BREAK = 10;
const MOST_EXTRA_CELLS = 150;

/** Even cells, and finer ones in proportion to `interest`. Rows at one position are never parted. */
function edgesFor(positions: Float64Array, interest: Float64Array): number[] {
  const perBreak = Math.min(CELLS_PER_BREAK, MOST_EXTRA_CELLS / sum(interest));
  const edges = [0];
  for (let row = 1, due = 0; row < positions.length; row++) {
    due += EVEN_CELLS / positions.length + perBreak * interest[row];
    if (due < 1 || positions[row] === positions[row - 1]) continue;
    edges.push(row);
    due = 0;
  }
  return [...edges, positions.length];
}

/** Spreads the probability of each break over the rows of the two cells that meet there. */
function interestIn(edges: readonly number[], starts: Float64Array): Float64Array {
  const interest = new Float64Array(edges[edges.length - 1] + 1);
  for (let k = 1; k < edges.length - 1; k++) {
    for (let row = edges[k - 1]; row <= edges[k + 1]; row++)
      interest[row] += starts[k] / (edges[k + 1] - edges[k - 1] + 1);
  }
  return interest;
}

/**
 * Polynomials between unknown breaks. Each pass learns how many breaks there are and which degrees are common, and
 * makes the cells finer where a break is likely. `power` is the prior mean square of a piece's level.
 */
export function pieces(
  positions: Float64Array,
  values: Float64Array,
  precisions: Float64Array,
  power: number,
): Smoother {
  const weighted = product(values, precisions);
  let interest: Float64Array = new Float64Array(values.length);
  let counts = new Array<number>(TERMS).fill(1);
  for (let pass = 0; ; pass++) {
    const edges = edgesFor(positions, interest);
    // A little is added to what was counted, so that no pass rules out breaks or a degree for the next.
    const breakRate = (sum(counts) - 0.7) / values.length;
    const degrees = counts.map((count) => (count + 0.5) / (sum(counts) + 0.5 * TERMS));
    const breakOdds = Float64Array.from(
      edges,
      (edge, k) => (breakRate * ((edges[k + 1] ?? edge) - (edges[k - 1] ?? edge))) / 2,
    );
    const posterior = new PiecePosterior(new Cells(positions, edges), precisions, { power, breakOdds, degrees });
    const found = posterior.given(weighted);
    if (pass === REFINEMENTS) {
      const respond = (direction: Float64Array): Float64Array => {
        const nudged = posterior.given(plusScaled(weighted, NUDGE, product(direction, precisions))).fit;
        return plusScaled(nudged, -1, found.fit).map((change) => change / NUDGE);
      };
      return { name: "pieces", fit: found.fit, respond };
    }
    counts = found.degrees;
    interest = interestIn(edges, found.starts);
  }
}
