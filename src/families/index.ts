import type { FamilySpec, Model } from "../contract/families/index.ts";
import { CONCEPTS } from "./concepts/index.ts";
import type { Family } from "./family.ts";
import { wavelets } from "./wavelets/index.ts";

/** Every `family.type`, which is also the `type` of its model. */
export const FAMILIES = { wavelet: wavelets, ...CONCEPTS } as Record<FamilySpec["type"], Family<FamilySpec, Model>>;
