import { argMax, clamp } from "../../numeric/vectors.ts";
import { type Workspace, withWorkspace } from "../../numeric/workspace.ts";
import { columnSums } from "./grid.ts";

/** Broken lines over a grid, with a knot at a whole height on every `spacing`-th column. All lengths are in cells. */
export interface Curves {
  side: number;
  spacing: number;
  /** The most that a line climbs or falls from one knot to the next. */
  reach: number;
  /** The most that one climb differs from the climb before it. */
  bend: number;
  /** How far a knot may lie under or over the grid. */
  margin: number;
}

// Knots are as far apart as lets the climb change by about this much, which keeps a chord within half a cell of its arc.
const BEND_CELLS = 3;

const roundUp = (cells: number): number => Math.max(0, Math.ceil(cells - 1e-9));

/** The limits are on the unit square, and are rounded up to whole cells. */
export function curvesWithin(side: number, slope: number, curvature = Infinity): Curves {
  const wanted = curvature === Infinity ? 1 / slope : Math.sqrt((BEND_CELLS * side) / curvature);
  const spacing = clamp(Math.floor(Math.abs(wanted)), 1, side - 1);
  const reach = roundUp(Math.min(slope, side) * spacing);
  const bend = Math.min(2 * reach, roundUp((curvature * spacing ** 2) / side));
  // A line with a limit on its turns needs room to level out after it leaves the grid.
  const levellingKnots = Math.min(Math.ceil((side - 1) / spacing), bend === 0 ? Infinity : (reach / bend + 2) / 2);
  const margin = curvature === Infinity ? 0 : Math.ceil(reach * levellingKnots);
  return { side, spacing, reach, bend, margin };
}

const segmentsOf = ({ side, spacing }: Curves): number => Math.ceil((side - 1) / spacing);
const levelsOf = ({ side, margin }: Curves): number => side + 2 * margin + 1;

/** The (height, climb) pairs at all knots. Tracing the best line keeps a number for each. */
export const curveStates = (curves: Curves): number => segmentsOf(curves) * levelsOf(curves) * (2 * curves.reach + 1);

/** Whether any climb may follow any other. */
const turnsFreely = ({ reach, bend }: Curves): boolean => bend === 2 * reach;

export const curveWork = (curves: Curves): number =>
  curveStates(curves) * (curves.spacing + (turnsFreely(curves) ? 4 : 2 * curves.bend + 3));

const climbsBefore = (climb: number, { reach, bend }: Curves): [least: number, most: number] => [
  Math.max(-reach, climb - bend),
  Math.min(reach, climb + bend),
];

/** How far a line has risen `columns` after a knot, to the nearest cell. */
const risen = (climb: number, columns: number, spacing: number): number => Math.round((climb * columns) / spacing);

/**
 * The dynamic programme. After each segment, `visit` sees the best sum for every last climb (from −reach) and, within it,
 * every level of the last knot (its height plus the margin).
 */
function sweep(gains: Float64Array, curves: Curves, workspace: Workspace, visit: (table: Float64Array) => void): void {
  const { side, spacing, reach, margin } = curves;
  const { relax, accumulate } = workspace.kernels;
  const levels = levelsOf(curves);
  const sums = columnSums(gains, side);
  const under = workspace.zeros(side * levels);
  for (let column = 0; column < side; column++) {
    const own = sums.subarray(column * (side + 1), (column + 1) * (side + 1));
    under.set(own, column * levels + margin);
    under.fill(own[side], column * levels + margin + side, (column + 1) * levels);
  }
  const zeros = workspace.zeros(levels).byteOffset;
  let [table, next] = [0, 1].map(() => workspace.floats((2 * reach + 1) * levels));
  for (let row = 0; row <= 2 * reach; row++) table.set(under.subarray(0, levels), row * levels);

  for (let knot = 0; knot < side - 1; knot += spacing) {
    next.fill(-Infinity);
    // With free turns only the best of the earlier climbs matters. It is gathered in the row of the climb 0.
    const free = turnsFreely(curves);
    for (let row = 0; free && row <= 2 * reach; row++)
      relax(table.byteOffset + 8 * reach * levels, table.byteOffset + 8 * row * levels, zeros, levels);
    for (let climb = -reach; climb <= reach; climb++) {
      const [lowest, count] = [Math.max(0, -climb), levels - Math.abs(climb)];
      const target = next.byteOffset + 8 * ((climb + reach) * levels + lowest + climb);
      const [least, most] = free ? [0, 0] : climbsBefore(climb, curves);
      for (let before = least; before <= most; before++)
        relax(target, table.byteOffset + 8 * ((before + reach) * levels + lowest), zeros, count);
      for (let columns = 1; columns <= spacing && knot + columns < side; columns++) {
        const level = lowest + risen(climb, columns, spacing);
        accumulate(target, under.byteOffset + 8 * ((knot + columns) * levels + level), count);
      }
    }
    [table, next] = [next, table];
    visit(table);
  }
}

const sweepBytes = (curves: Curves): number => 8 * levelsOf(curves) * (curves.side + 4 * curves.reach + 3) + 256;

/** The largest sum of the gains under one of the curves. */
export function curveMaximum(gains: Float64Array, curves: Curves): number {
  return withWorkspace(sweepBytes(curves), (workspace) => {
    let last: Float64Array = gains;
    sweep(gains, curves, workspace, (table) => {
      last = table;
    });
    return last[argMax(last)];
  });
}

/** That curve, as the number of cells under it in each column. */
export function bestCurve(gains: Float64Array, curves: Curves): { gain: number; heights: number[] } {
  const { side, spacing, reach, margin } = curves;
  const levels = levelsOf(curves);
  const tables: Float64Array[] = [];
  withWorkspace(sweepBytes(curves), (workspace) =>
    sweep(gains, curves, workspace, (table) => tables.push(table.slice())),
  );

  const last = tables[tables.length - 1];
  const end = argMax(last);
  const heights = new Array<number>(side);
  let [climb, level] = [Math.floor(end / levels) - reach, end % levels];
  for (let segment = tables.length - 1; segment >= 0; segment--) {
    level -= climb;
    for (let columns = 0; columns <= spacing && segment * spacing + columns < side; columns++)
      heights[segment * spacing + columns] = clamp(level + risen(climb, columns, spacing) - margin, 0, side);
    if (segment === 0) break;
    const sumAfter = (before: number): number => tables[segment - 1][(before + reach) * levels + level];
    const [least, most] = climbsBefore(climb, curves);
    for (let before = least; before <= most; before++) if (sumAfter(before) > sumAfter(climb)) climb = before;
  }
  return { gain: last[end], heights };
}
