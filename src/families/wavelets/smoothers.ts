import { argMin, clamp, dot, product, sum } from "../../numeric/vectors.ts";
import type { Smoother } from "./probes.ts";
import { penalised, SPLINE_COUNT, SplineBasis } from "./spline-basis.ts";

/** The values of λ that are tried, stiffest first. */
const STIFFNESSES = Array.from({ length: 23 }, (_, k) => 10 ** (8 - k / 2));

/** The weighted least-squares line. */
export function line(positions: Float64Array, values: Float64Array, precisions: Float64Array): Smoother {
  const total = sum(precisions);
  const centre = dot(precisions, positions) / total;
  const offsets = positions.map((position) => position - centre);
  const leverage = product(offsets, precisions);
  const spread = dot(leverage, offsets);
  const respond = (sequence: Float64Array): Float64Array => {
    const level = dot(precisions, sequence) / total;
    const slope = spread > 1e-12 * total ? dot(leverage, sequence) / spread : 0;
    return offsets.map((offset) => level + slope * offset);
  };
  return { name: "line", fit: respond(values), respond };
}

/** A penalised spline (Eilers and Marx), with the stiffness that minimises χ² + 4·degrees of freedom. */
export function spline(positions: Float64Array, values: Float64Array, precisions: Float64Array): Smoother {
  const basis = new SplineBasis(positions);
  const gram = basis.gram(precisions);
  const projected = basis.project(product(values, precisions));
  const unit = sum(precisions) / SPLINE_COUNT;
  const systems = STIFFNESSES.map((stiffness) => penalised(gram, stiffness, unit));
  const scores = systems.map((system) => {
    const fit = basis.evaluate(system.solve(projected));
    let misfit = 0;
    for (let i = 0; i < fit.length; i++) misfit += precisions[i] * (values[i] - fit[i]) ** 2;
    return misfit + 4 * system.traceWith(gram);
  });
  const system = systems[argMin(scores)];
  const respond = (sequence: Float64Array): Float64Array =>
    basis.evaluate(system.solve(basis.project(product(sequence, precisions))));
  return { name: "spline", fit: respond(values), respond };
}

/** A penalised spline for the logarithm of Poisson counts in equal bins. At its stiffest it is a normal density. */
export function logSpline(positions: Float64Array, counts: Float64Array): Smoother {
  const basis = new SplineBasis(positions);
  const total = sum(counts);
  let logs: Float64Array = counts.map(() => Math.log(total / counts.length));
  let means = logs.map(Math.exp);
  const fits = STIFFNESSES.filter((_, k) => k % 2 === 0).map((stiffness) => {
    // Newton's method, from the stiffer fit before. A rise is capped, since exp overshoots.
    for (let step = 1; ; step++) {
      const gram = basis.gram(means);
      const system = penalised(gram, stiffness / 10, total / SPLINE_COUNT);
      const working = means.map((mean, bin) => mean * (logs[bin] - 1) + counts[bin]);
      const [previous, fit] = [logs, means];
      logs = basis.evaluate(system.solve(basis.project(working)));
      logs = logs.map((log, bin) => clamp(log, -200, Math.min(Math.max(previous[bin], -5) + 2, Math.log(total))));
      means = logs.map(Math.exp);
      let moved = 0;
      for (let bin = 0; bin < means.length; bin++) moved += Math.abs(means[bin] - fit[bin]);
      if (moved > 0.01 * total && step < 20) continue;
      return { fit: means, system, score: 2 * (sum(means) - dot(counts, logs)) + 3 * system.traceWith(gram) };
    }
  });
  const { fit, system } = fits[argMin(fits.map(({ score }) => score))];
  return {
    name: "log-spline",
    fit,
    respond: (direction) => product(fit, basis.evaluate(system.solve(basis.project(direction)))),
  };
}

/** Ascending x, scaled to [0, 1]. */
export function positionsOf(x: Float64Array): Float64Array {
  const span = x[x.length - 1] - x[0];
  return x.map((point) => (span > 0 ? clamp((point - x[0]) / span, 0, 1) : 0));
}
