import flights from "../../examples/flights-delay.csv";
import curve from "../../examples/synthetic-curve.csv";
import density from "../../examples/synthetic-density.csv";
import region from "../../examples/synthetic-region.csv";
import type { Options } from "./api.ts";

export interface Example {
  title: string;
  kind: string;
  description: string;
  url: string;
  preset: Options;
}

export const EXAMPLES: Example[] = [
  {
    title: "Flight delays",
    kind: "blend of six models",
    description: "Minutes of delay and six models' predictions. From nycflights13, CC0.",
    url: flights,
    preset: { task: ["predictions"], loss: ["absolute"], range: ["-100", "1300"] },
  },
  {
    title: "Noisy signal",
    kind: "curve, synthetic",
    description: "A synthetic wave with a spike and a jump.",
    url: curve,
    preset: { task: ["regression"], range: ["-3", "3"] },
  },
  {
    title: "Three modes",
    kind: "density, synthetic",
    description: "Synthetic draws from two bumps and a plateau.",
    url: density,
    preset: { task: ["density"] },
  },
  {
    title: "Chip test",
    kind: "region, synthetic",
    description: "Synthetic pass or fail results, with one label in 50 flipped.",
    url: region,
    preset: { task: ["boundary"], domain: ["0.6", "1.4", "1", "4"] },
  },
];

export async function fetchExample({ url }: Example, signal: AbortSignal): Promise<File> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`The example could not be loaded (status ${response.status}).`);
  return new File([await response.blob()], url.slice(url.lastIndexOf("/") + 1));
}
