import { sum, sumOfLogs } from "../numeric/vectors.ts";

/** One fit tested on draws that it has not seen. Its stake and guess were fixed before those draws, too. */
export interface Bet {
  /** Under 1/`ceiling`. */
  stake: number;
  guess: number;
  /** No loss can exceed this, whatever the draw. */
  ceiling: number;
  losses: Float64Array;
}

/** Sequences of bets. Within one of the `orders`, every bet depends only on the draws before it. */
export interface Game<Placed extends Bet = Bet> {
  bets: readonly Placed[];
  orders: number;
}

const totalStake = ({ bets }: Game): number => sum(bets.map(({ stake, losses }) => stake * losses.length));

/** Bounds the stake-weighted mean of the fits' true risks. `logConfidence` is ln(1/δ). See docs/mathematics.md. */
export function progressiveUpper(game: Game, logConfidence: number): number {
  let total = game.orders * logConfidence;
  for (const { stake, guess, losses } of game.bets) {
    total += stake * guess * losses.length - sumOfLogs(1 + stake * guess, stake, losses);
  }
  return Math.min(1, total / totalStake(game));
}

/** A rival's losses, which are never negative, on the draws of each bet. */
export interface Rival<Placed extends Bet> {
  losses(): (bet: Placed) => Float64Array;
  sum(bet: Placed): number;
  sumOfSquares(bet: Placed): number;
}

/** Bounds that same mean minus the true risk of the best of the rivals. The best one is fixed, so δ is not divided. */
export function excessUpper<Placed extends Bet>(
  game: Game<Placed>,
  rivals: readonly Rival<Placed>[],
  logConfidence: number,
): number {
  const { bets } = game;
  // For D ≤ ceiling, −ln(1 − s·D) ≤ s·D + bend·D². With D² ≤ 2X² + 2Y², that rules most rivals out from their totals alone.
  const bends = bets.map(({ stake, ceiling }) => (-Math.log1p(-stake * ceiling) - stake * ceiling) / ceiling ** 2);
  let own = 0;
  for (const [k, { stake, losses }] of bets.entries()) {
    for (let i = 0; i < losses.length; i++) own += losses[i] * (stake + 2 * bends[k] * losses[i]);
  }
  const atMost = rivals.map((rival) => {
    let total = own;
    for (let k = 0; k < bets.length; k++)
      total += 2 * bends[k] * rival.sumOfSquares(bets[k]) - bets[k].stake * rival.sum(bets[k]);
    return { rival, total };
  });

  let largest = -Infinity;
  for (const { rival, total } of atMost.sort((a, b) => b.total - a.total)) {
    if (total <= largest) break;
    const lossesAt = rival.losses();
    largest = Math.max(largest, -sum(bets.map((bet) => sumOfLogs(1, bet.stake, bet.losses, lossesAt(bet)))));
  }
  return Math.min(1, (game.orders * logConfidence + largest) / totalStake(game));
}
