import type { Column, ColumnGroup } from "../contract/building-blocks.ts";
import type { At } from "../contract/predict.ts";
import { quoteSome, unprocessable } from "../contract/problem.ts";
import type { ReadingOptions } from "../contract/tables.ts";
import { refuseUnused } from "../families/family.ts";
import { defaultCandidates, takeCandidates, takeGroup, takeKnownCandidates } from "./candidates.ts";
import type { ColumnPicker } from "./picker.ts";
import { refuseIds } from "./plausible.ts";

type Inputs = Record<string, Column | ColumnGroup>;

/** The columns of an aggregation. */
export interface SampleColumns {
  samples: Inputs;
  candidates?: Inputs;
  at?: At;
}

/** Each field of `samples` that is one column, and the option that names it. The field's name is the default. */
const SINGLE_COLUMNS = [
  ["y", "target"],
  ["fold", "fold"],
  ["group", "group"],
] as const;

function dropIgnored(picker: ColumnPicker, { ignore = [] }: ReadingOptions): void {
  for (const name of ignore) picker.take(name, "ignore");
}

/** Takes y, fold and group. Columns that an option names are never taken by default. */
function takeSingleColumns(picker: ColumnPicker, options: ReadingOptions): Inputs {
  const samples: Inputs = {};
  for (const [field, option] of SINGLE_COLUMNS) {
    const name = options[option];
    if (name !== undefined) samples[field] = picker.take(name, option);
  }
  const listed = new Set([...(options.x ?? []), ...(options.candidates ?? [])].map((name) => picker.find(name)));
  for (const [field] of SINGLE_COLUMNS) {
    const name = picker.find(field);
    if (!samples[field] && name !== undefined && !listed.has(name)) samples[field] = picker.take(name, field);
  }
  return samples;
}

function defaultX(picker: ColumnPicker): string[] {
  const rest = picker.rest();
  if (rest.length === 0) throw unprocessable("The table has no column left for x. Add one, or name it in `x`.");
  for (const column of rest) refuseIds(column, "x");
  return rest.map(({ name }) => name);
}

/** For a family of supplied candidates. `at` is a second table with the same names. */
export function candidateSamples(picker: ColumnPicker, options: ReadingOptions, at?: ColumnPicker): SampleColumns {
  refuseUnused(options, ["x"], "for supplied predictions");
  dropIgnored(picker, options);
  const samples = takeSingleColumns(picker, options);
  samples.y ??= picker.take("y", "target");
  const names = options.candidates ?? defaultCandidates(picker);
  return { samples, candidates: takeCandidates(picker, names), at: at && takeKnownCandidates(at, names) };
}

/** For a family that builds its candidates from x. `at` is a second table with the same names. */
export function pointSamples(picker: ColumnPicker, options: ReadingOptions, at?: ColumnPicker): SampleColumns {
  refuseUnused(options, ["candidates"], "for a family that builds its own");
  dropIgnored(picker, options);
  const samples = takeSingleColumns(picker, options);
  // A density has no target, and one column.
  if ((options.x ?? picker.rest()).length > 1) samples.y ??= picker.take("y", "target");
  const names = options.x ?? defaultX(picker);
  samples.x = takeGroup(picker, names, "x");
  if (names.length > 1) picker.notes.push({ code: "x-columns", message: `x is, in order, ${quoteSome(names, 100)}.` });
  return { samples, at: at && takeGroup(at, names, "x") };
}

/** For a stored blend of the named candidates. */
export function candidatesAt(picker: ColumnPicker, options: ReadingOptions, names: readonly string[]): At {
  refuseUnused(options, ["x", "ignore"], "for a model that finds its columns by name");
  return takeKnownCandidates(picker, names);
}

/** For a stored model of x. */
export function pointsAt(picker: ColumnPicker, options: ReadingOptions): At {
  dropIgnored(picker, options);
  if (picker.rest().length > 1) takeSingleColumns(picker, options);
  const names = options.x ?? defaultX(picker);
  if (!options.x && names.length > 1) {
    throw unprocessable(
      `The model knows x by position, and the table has the columns ${quoteSome(names)}. List them in \`x\`, in the order of the fit.`,
    );
  }
  return takeGroup(picker, names, "x");
}

export function lossColumns(picker: ColumnPicker, options: ReadingOptions): Inputs {
  dropIgnored(picker, options);
  return takeCandidates(picker, options.candidates ?? defaultCandidates(picker));
}
