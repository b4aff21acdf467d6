import { binomialUpper } from "./binomial.ts";
import { sharpenedIteration } from "./rademacher-sharpened.ts";
import { ceilingsFor } from "./uniform.ts";

// Each certificate's formula, with the sums over rows replaced by what they are expected to be. None is a guarantee.

/** The losses that a user expects, in [0, 1]. */
export interface Anticipated {
  risk: number;
  variance: number;
  zeroOne: boolean;
}

/** From a number of rows to the bound that they would give. */
export type Forecast = (rows: number) => number;

const MOST_ROWS = 1e10;
/** The first of the progressive certificate's 16 blocks is never tested. */
const TESTED_SHARE = 15 / 16;

/** The mean stake of the stages that weights/recipe.ts plans. A test holds the two together. */
const meanStake = (rows: number, variance: number): number => 0.977 / Math.sqrt(1 + (rows * variance) / 12);

/** The mean of `of(loss)`, for losses that are 0 or one larger value: real losses are skewed that way. */
function expected({ risk, variance }: Anticipated, of: (loss: number) => number): number {
  if (risk === 0) return of(0);
  const large = Math.min(1, risk + variance / risk);
  return of(0) + (risk / large) * (of(large) - of(0));
}

/** For one fixed predictor. Dividing `delta` gives the bounds that hold for several at once. */
export function meanForecast(losses: Anticipated, delta: number): Forecast {
  if (losses.zeroOne) return (rows) => binomialUpper(losses.risk * rows, rows, delta);
  return (rows) =>
    Math.min(
      ...ceilingsFor(rows).map(({ ceiling, probability }) => {
        const logShare = expected(losses, (loss) => Math.log1p(-loss / ceiling));
        return -ceiling * Math.expm1(logShare + Math.log(delta * probability) / rows);
      }),
    );
}

export function progressiveForecast(losses: Anticipated, delta: number): Forecast {
  const logConfidence = -Math.log(delta);
  return (rows) => {
    const tested = TESTED_SHARE * rows;
    const stake = meanStake(rows, losses.variance);
    const growth = expected(losses, (loss) => Math.log1p(stake * (losses.risk - loss)));
    return losses.risk + (logConfidence / tested - growth) / stake;
  };
}

/** For equally good candidates that err independently, which is when the local norm is largest. */
export function rademacherForecast(
  losses: Anticipated,
  candidates: number,
  signVectors: number,
  delta: number,
): Forecast {
  const spread = candidates > 1 ? 2 * losses.variance : 0;
  return (draws) => {
    const norm = Math.sqrt((spread * Math.log(candidates)) / draws);
    const local = { draws, signVectors, norm: () => norm, spread: () => spread, absoluteNorm: () => norm };
    return Math.min(...sharpenedIteration(local, delta)(losses.risk).sequence);
  };
}

/** The number of rows at which `forecast` falls to `target`, by doubling and then bisection; null past `MOST_ROWS`. */
export function rowsToReach(forecast: Forecast, target: number): number | null {
  let [tooFew, enough] = [0, 1];
  while (!(forecast(enough) <= target)) {
    if (enough === MOST_ROWS) return null;
    [tooFew, enough] = [enough, Math.min(MOST_ROWS, 2 * enough)];
  }
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (forecast(middle) <= target) enough = middle;
    else tooFew = middle;
  }
  return enough;
}
