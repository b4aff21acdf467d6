/**
 * What the local Rademacher bounds need to know of a class of losses into [0, 1]. Each function takes an empirical radius t
 * and looks at the members g with P_n g ≤ t; with no such member it gives 0. Upper bounds are valid in their place.
 */
export interface LocalClass {
  /** n, the number of independent draws. */
  draws: number;
  /** B, the number of sign vectors. */
  signVectors: number;
  /** N(t): the mean over the sign vectors of sup R_n(g − g0), where g0 does not depend on the signs. */
  norm(radius: number): number;
  /** V(t): sup P_n (g − g0)². */
  spread(radius: number): number;
  /** sup |R_n g|, under the first sign vector. */
  absoluteNorm(radius: number): number;
}
