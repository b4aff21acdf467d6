/**
 * Bounds are proved for exact blends, but what is served is rounded to doubles. This is the most that `roundings` of numbers
 * up to `magnitude` can add to a loss |error|^degree, in units of its `cap`. It shows only when y is some 10¹² times its errors.
 */
export function roundingAllowance(magnitude: number, roundings: number, cap: number, degree: number): number {
  const error = (0.5 * Number.EPSILON * magnitude * roundings) / cap ** (1 / degree);
  return (1 + error) ** degree - 1;
}
