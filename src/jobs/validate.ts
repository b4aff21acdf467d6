import { Ajv2020 } from "ajv/dist/2020.js";
import type { TSchema } from "typebox";
import { malformed } from "../contract/problem.ts";

const ajv = new Ajv2020({ allowUnionTypes: true, discriminator: true });

/** Throws a 400 that names the field at fault. */
export function validate(schema: TSchema, value: unknown): void {
  const check = ajv.compile(schema);
  if (!check(value)) throw malformed(ajv.errorsText(check.errors));
}
