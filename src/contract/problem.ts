/** A refusal whose message is fit to show to the user: it names the field, the row and the mend. */
export class Problem extends Error {
  readonly status: number;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
  }
}

/** The request breaks the schema. */
export const malformed = (detail: string): Problem => new Problem(400, detail);

/** The request is well formed, but cannot be computed. */
export const unprocessable = (detail: string): Problem => new Problem(422, detail);

/** The request is past a stated size limit. */
export const tooLarge = (detail: string): Problem => new Problem(413, detail);

const LONGEST_QUOTE = 60;

/** Shows a user's value inside a message: escaped, and cut short. */
export function quote(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
  }
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "an array" : "an object";
  return String(value);
}

/** Shows the first few of a user's values, and how many more there are. */
export function quoteSome(values: readonly unknown[], most = 5): string {
  const shown = values.slice(0, most).map(quote).join(", ");
  return values.length > most ? `${shown} and ${values.length - most} more` : shown;
}

/** Names a row by its index. Messages count rows from 1. */
export const rowName = (index: number): string => `row ${index + 1}`;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
