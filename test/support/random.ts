import { Random } from "../../src/numeric/random.ts";

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Seeded draws for simulations. */
export function draws(name) {
  const random = new Random(1, name);
  const uniform = () => random.uniform();
  return {
    uniform,
    below: (count) => random.below(count),
    coin: (probability = 0.5) => Number(uniform() < probability),
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
  };
}
