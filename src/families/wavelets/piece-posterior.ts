import { type Cells, TERMS } from "./cells.ts";
import { BASIS_SIZE, GAINS, LEVEL_OCCAM, pieceAt, pieceBases, TERM_OCCAM } from "./piece-bases.ts";

/** A piece this far below the likeliest, in log-likelihood, is passed over. */
const HOPELESS = 50;

export interface PiecePrior {
  /** The mean square of a piece's level. */
  power: number;
  /** Of a break before each cell, and after the last. */
  breakOdds: Float64Array;
  /** The probability of each degree. */
  degrees: readonly number[];
}

export interface PieceFit {
  fit: Float64Array;
  /** The probability that a piece starts at each cell. */
  starts: Float64Array;
  /** The expected number of pieces of each degree. */
  degrees: number[];
}

/**
 * The exact posterior mean over all ways to join cells into pieces, each a polynomial of degree 0 to 3: a product
 * partition model (Barry and Hartigan), summed by a forward and a backward pass. Costs the square of the number of cells.
 */
export class PiecePosterior {
  private readonly cells: Cells;
  private readonly prior: PiecePrior;
  private readonly bases: Float64Array;
  /** Per piece and term: its posterior mean, if the piece has the term. */
  private readonly means: Float64Array;
  /** Per piece and term: what the term adds to the log-likelihood, and after `weigh` the probability of that degree. */
  private readonly terms: Float64Array;
  /** Per piece: its log-likelihood as a cubic, and after `weigh` its probability. */
  private readonly chances: Float64Array;

  constructor(cells: Cells, precisions: Float64Array, prior: PiecePrior) {
    const pieces = pieceAt(0, cells.count);
    this.cells = cells;
    this.prior = prior;
    this.bases = pieceBases(cells, precisions, prior.power);
    this.means = new Float64Array(TERMS * pieces);
    this.terms = new Float64Array(TERMS * pieces);
    this.chances = new Float64Array(pieces);
  }

  /** `weighted` holds each value times its precision. */
  given(weighted: Float64Array): PieceFit {
    this.project(weighted);
    const starts = this.weigh();
    return { starts, ...this.average() };
  }

  private project(weighted: Float64Array): void {
    const { bases, means, terms, chances } = this;
    const { count, origins } = this.cells;
    const moments = this.cells.moments(weighted, TERMS);
    // Per first cell: the moments of the piece that has grown from it so far.
    const sums = new Float64Array(TERMS * count);
    for (let last = 0, piece = 0; last < count; last++) {
      const [moment0, moment1, moment2, moment3] = moments.subarray(TERMS * last, TERMS * last + TERMS);
      for (let first = 0, sum = 0; first <= last; first++, piece++, sum += TERMS) {
        const offset = origins[last] - origins[first];
        sums[sum] += moment0;
        sums[sum + 1] += moment1 + offset * moment0;
        sums[sum + 2] += moment2 + offset * (2 * moment1 + offset * moment0);
        sums[sum + 3] += moment3 + offset * (3 * moment2 + offset * (3 * moment1 + offset * moment0));
        const at = BASIS_SIZE * piece;
        const level = sums[sum];
        const slope = sums[sum + 1] - bases[at] * level;
        const bend = sums[sum + 2] - bases[at + 1] * level - bases[at + 3] * slope;
        const twist = sums[sum + 3] - bases[at + 2] * level - bases[at + 4] * slope - bases[at + 5] * bend;
        const own = TERMS * piece;
        means[own] = level * bases[at + GAINS];
        means[own + 1] = slope * bases[at + GAINS + 1];
        means[own + 2] = bend * bases[at + GAINS + 2];
        means[own + 3] = twist * bases[at + GAINS + 3];
        terms[own + 1] = (slope * means[own + 1]) / 2;
        terms[own + 2] = (bend * means[own + 2]) / 2;
        terms[own + 3] = (twist * means[own + 3]) / 2;
        chances[piece] = (level * means[own]) / 2 + terms[own + 1] + terms[own + 2] + terms[own + 3];
      }
    }
  }

  /** Turns a piece's terms into the probabilities of its degrees, and returns its marginal over its cubic likelihood. */
  private weighDegrees(piece: number): number {
    const { terms, bases } = this;
    const at = TERMS * piece;
    const occam = bases[BASIS_SIZE * piece + TERM_OCCAM];
    let total = 0;
    for (let degree = TERMS - 1, lost = 0, cost = occam * occam * occam; degree >= 0; degree--, cost /= occam) {
      const odds = this.prior.degrees[degree] * cost * (lost > 0 ? Math.exp(-lost) : 1);
      lost += terms[at + degree];
      terms[at + degree] = odds;
      total += odds;
    }
    for (let degree = 0; degree < TERMS; degree++) terms[at + degree] /= total;
    return total * bases[BASIS_SIZE * piece + LEVEL_OCCAM];
  }

  private weigh(): Float64Array {
    const { chances, prior } = this;
    const { count } = this.cells;
    // Forward: the log-likelihood of all that comes before each cell, and each piece's chance given where it ends.
    const before = new Float64Array(count + 1);
    for (let last = 0; last < count; last++) {
      const row = pieceAt(0, last);
      let [best, total] = [-Infinity, 0];
      for (let first = 0; first <= last; first++) best = Math.max(best, before[first] + chances[row + first]);
      for (let first = 0; first <= last; first++) {
        const lag = best - (before[first] + chances[row + first]);
        chances[row + first] = lag > HOPELESS ? 0 : Math.exp(-lag) * this.weighDegrees(row + first);
        total += chances[row + first];
      }
      for (let first = 0; first <= last; first++) chances[row + first] /= total;
      before[last + 1] = best + Math.log(total * prior.breakOdds[last + 1]);
    }
    const starts = new Float64Array(count + 1);
    starts[count] = 1;
    for (let last = count - 1; last >= 0; last--) {
      for (let first = 0, piece = pieceAt(0, last); first <= last; first++, piece++) {
        chances[piece] *= starts[last + 1];
        starts[first] += chances[piece];
      }
    }
    return starts;
  }

  private average(): Omit<PieceFit, "starts"> {
    const { cells, bases, means, terms, chances } = this;
    const cubics = new Float64Array(TERMS * cells.count);
    const degrees = new Array<number>(TERMS).fill(0);
    for (let first = 0; first < cells.count; first++) {
      // The sum of the pieces that start at `first` and reach `last`, in powers about their origin.
      let [level, slope, bend, twist] = [0, 0, 0, 0];
      for (let last = cells.count - 1; last >= first; last--) {
        const piece = pieceAt(first, last);
        const chance = chances[piece];
        if (chance > 0) {
          const at = BASIS_SIZE * piece;
          const own = TERMS * piece;
          for (let k = 0; k < TERMS; k++) degrees[k] += chance * terms[own + k];
          const cubic = means[own + 3] * terms[own + 3];
          const square = means[own + 2] * (terms[own + 3] + terms[own + 2]) - bases[at + 5] * cubic;
          const linear = means[own + 1] * (1 - terms[own]) - bases[at + 3] * square - bases[at + 4] * cubic;
          level += chance * (means[own] - bases[at] * linear - bases[at + 1] * square - bases[at + 2] * cubic);
          slope += chance * linear;
          bend += chance * square;
          twist += chance * cubic;
        }
        const offset = cells.origins[last] - cells.origins[first];
        cubics[TERMS * last] += level + offset * (slope + offset * (bend + offset * twist));
        cubics[TERMS * last + 1] += slope + offset * (2 * bend + 3 * offset * twist);
        cubics[TERMS * last + 2] += bend + 3 * offset * twist;
        cubics[TERMS * last + 3] += twist;
      }
    }
    return { fit: cells.evaluate(cubics), degrees };
  }
}
