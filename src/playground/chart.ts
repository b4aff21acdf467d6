import * as Plot from "@observablehq/plot";

export interface Chart {
  title: string;
  caption: string;
  options(width: number): Plot.PlotOptions;
}

export const COLOUR = { data: "var(--data)", fit: "var(--fit)", bound: "var(--bound)" };

export const draw = (chart: Chart, width: number): Element =>
  Plot.plot({ width, ariaLabel: chart.title, ariaDescription: chart.caption, ...chart.options(width) });
