import { Matrix, squareSide } from "../../numeric/matrix.ts";
import type { Workspace } from "../../numeric/workspace.ts";
import { LINEAR_COLUMNS } from "../../weights/linear.ts";
import { LossTable } from "../../weights/loss-table.ts";
import { MOST_BLOCKS, MOST_ORDERS } from "../../weights/recipe.ts";
import type { Evidence } from "./evidence.ts";
import type { Layout } from "./layout.ts";
import type { Plan } from "./plan.ts";

const cellCount = ({ observed, cellsPerRow }: Evidence): number => observed.length * cellsPerRow;

/** With many candidates, above all on few rows, passes over the rows are cheaper than a matrix of all pairs. */
function keepsGram(evidence: Evidence, { method }: Plan): boolean {
  const widest = Math.min(640, Math.max(256, cellCount(evidence) / 4));
  return evidence.shape.degree === 2 && (method === "linear" || evidence.names.length <= widest);
}

/** Whether a linear blend could be fitted, if only to tell the user that it would help. */
const hasLinearColumns = (evidence: Evidence, plan: Plan): boolean =>
  keepsGram(evidence, plan) && evidence.cellsPerRow === 1 && !evidence.decisions;

/** An upper estimate. Memory that stays untouched costs nothing. */
export function workspaceBytes(evidence: Evidence, plan: Plan): number {
  const columns = evidence.names.length + LINEAR_COLUMNS;
  const side = squareSide(Math.min(columns, 8192));
  const squares = (keepsGram(evidence, plan) ? MOST_BLOCKS + 3 : 0) + 4;
  const vectors = columns + MOST_ORDERS + 16;
  return (
    8 *
      (vectors * (cellCount(evidence) + 32) +
        evidence.rows * evidence.cellsPerRow +
        squares * side * side +
        600 * side) +
    2 ** 20
  );
}

function presenceOf({ names, rows, gaps }: Evidence, { draws }: Layout): (Uint8Array | undefined)[] | undefined {
  const presence = names.map((_, j) => {
    const missing = gaps?.(j);
    if (!missing?.length) return undefined;
    const given = new Float64Array(rows).fill(1);
    for (const row of missing) given[row] = 0;
    return new Uint8Array(draws.means(given, { start: 0, end: draws.count }).map(Math.ceil));
  });
  return presence.some(Boolean) ? presence : undefined;
}

/** Copies the candidates' cells into the workspace, in the layout's order and in units of the cap. */
export function loadTable(workspace: Workspace, evidence: Evidence, layout: Layout, plan: Plan): LossTable {
  const { names, rows, cellsPerRow, outcomes, shape } = evidence;
  const { draws } = layout;
  const unit = layout.cap || 1;
  const cells = cellCount(evidence);
  const extra = hasLinearColumns(evidence, plan) ? LINEAR_COLUMNS : 0;
  const matrix = new Matrix(workspace, cells, names.length + extra);
  const cellWeights = shape.degree ? undefined : workspace.floats(cells);

  workspace.scoped(() => {
    const [positions, centres, scales] = [workspace.integers(cells), workspace.zeros(cells), workspace.floats(cells)];
    for (let draw = 0, cell = 0; draw < draws.count; draw++) {
      const end = draws.startOf(draw + 1);
      const weight = 1 / (unit * (end - draws.startOf(draw)));
      const scale = shape.degree === 2 ? Math.sqrt(weight) : shape.degree ? weight : 1;
      for (let at = draws.startOf(draw); at < end; at++) {
        for (let part = 0; part < cellsPerRow; part++, cell++) {
          positions[cell] = part * rows + draws.rows[at];
          scales[cell] = scale;
          if (outcomes) centres[cell] = outcomes[positions[cell]];
          if (cellWeights) cellWeights[cell] = weight;
        }
      }
    }
    const values = workspace.floats(rows * cellsPerRow);
    for (let j = 0; j < names.length; j++) {
      values.set(evidence.values(j));
      workspace.kernels.gatherScaled(
        values.byteOffset,
        positions.byteOffset,
        centres.byteOffset,
        scales.byteOffset,
        cells,
        matrix.address(j),
      );
    }
    if (extra) {
      const origin = evidence.range?.[0] ?? centres[0];
      const targets = matrix.column(names.length);
      for (let cell = 0; cell < cells; cell++) targets[cell] = (centres[cell] - origin) * scales[cell];
      const constants = matrix.column(names.length + 1);
      for (let cell = 0; cell < cells; cell++) constants[cell] = Math.sqrt(unit) * scales[cell];
    }
  });

  const isPlain = cellsPerRow === 1 && !draws.starts;
  return new LossTable({
    matrix,
    count: names.length,
    draws: draws.count,
    shape,
    keepsGram: keepsGram(evidence, plan),
    cellStarts: isPlain
      ? undefined
      : Int32Array.from({ length: draws.count + 1 }, (_, draw) => cellsPerRow * draws.startOf(draw)),
    cellWeights,
    shared: evidence.shared?.map((entry) => entry / unit),
    presence: presenceOf(evidence, layout),
  });
}
