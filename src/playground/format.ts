function formatter(roundingMode: "ceil" | "halfExpand"): (value: number) => string {
  return (value) => {
    const size = Math.abs(value);
    const notation = size >= 1e7 || (size > 0 && size < 1e-4) ? "scientific" : "standard";
    return value.toLocaleString("en-US", { maximumSignificantDigits: 4, notation, roundingMode }).replaceAll("-", "−");
  };
}

export const formatNumber = formatter("halfExpand");

/** Rounds up, so that the page never claims more than the reply does. */
export const formatBound = formatter("ceil");
