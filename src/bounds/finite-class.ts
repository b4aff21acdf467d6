import type { Random } from "../numeric/random.ts";
import { countAtMost, gather, indices, mean } from "../numeric/vectors.ts";
import { type Workspace, withWorkspace } from "../numeric/workspace.ts";
import type { LocalClass } from "./local-class.ts";
import type { LossColumns } from "./uniform.ts";

const SIGNS_PER_PASS = 64;
const BUCKET_FLOATS = 8 * 256 * 2;

/** Entry k of each is the supremum over the k best members. */
interface Suprema {
  norms: Float64Array;
  spreads: Float64Array;
  absoluteNorms: Float64Array;
}

const passesFor = (signVectors: number): number => Math.ceil(signVectors / SIGNS_PER_PASS);

function runningSuprema(
  workspace: Workspace,
  losses: LossColumns,
  ranked: Int32Array,
  signVectors: number,
  random: Random,
): Suprema {
  const { count, draws } = losses;
  const { signedSums, squaredDistance } = workspace.kernels;
  const passes = passesFor(signVectors);
  const [norms, spreads, absoluteNorms] = [0, 1, 2].map(() => new Float64Array(count + 1));
  const signs = random.fillBits(workspace.integers(2 * draws * passes));
  const best = workspace.copyOf(losses.column(ranked[0]));
  const pair = [workspace.floats(draws), workspace.floats(draws)];
  const buckets = workspace.floats(BUCKET_FLOATS);
  const sums = workspace.floats(2 * SIGNS_PER_PASS * passes);
  const bestSums = new Float64Array(signVectors);
  const suprema = new Float64Array(signVectors);

  for (let first = 0; first < count; first += 2) {
    const lanes = Math.min(2, count - first);
    for (let lane = 0; lane < lanes; lane++) pair[lane].set(losses.column(ranked[first + lane]));
    for (let pass = 0; pass < passes; pass++) {
      const signsAt = signs.byteOffset + 8 * draws * pass;
      const sumsAt = sums.byteOffset + 16 * SIGNS_PER_PASS * pass;
      signedSums(pair[0].byteOffset, pair[lanes - 1].byteOffset, draws, signsAt, buckets.byteOffset, sumsAt);
    }
    for (let lane = 0; lane < lanes; lane++) {
      const rank = first + lane;
      for (let b = 0; b < signVectors; b++) {
        if (rank === 0) bestSums[b] = sums[2 * b];
        suprema[b] = Math.max(suprema[b], sums[2 * b + lane] - bestSums[b]);
      }
      norms[rank + 1] = mean(suprema) / draws;
      spreads[rank + 1] = Math.max(
        spreads[rank],
        squaredDistance(pair[lane].byteOffset, best.byteOffset, draws) / draws,
      );
      absoluteNorms[rank + 1] = Math.max(absoluteNorms[rank], Math.abs(sums[lane]) / draws);
    }
  }
  return { norms, spreads, absoluteNorms };
}

/** The exact local norms of a finite class whose empirical risks are `risks`. Costs n·M·B/8 additions. */
export function finiteClass(
  losses: LossColumns,
  risks: ArrayLike<number>,
  signVectors: number,
  random: Random,
): LocalClass {
  const { count, draws } = losses;
  const ranked = indices(count).sort((a, b) => risks[a] - risks[b]);
  const bytes = 8 * (draws * (passesFor(signVectors) + 3) + 2 * BUCKET_FLOATS);
  const { norms, spreads, absoluteNorms } = withWorkspace(bytes, (workspace) =>
    runningSuprema(workspace, losses, ranked, signVectors, random),
  );
  const ascendingRisks = gather(risks, ranked);
  const within = (table: Float64Array) => (radius: number) => table[countAtMost(ascendingRisks, radius)];
  return { draws, signVectors, norm: within(norms), spread: within(spreads), absoluteNorm: within(absoluteNorms) };
}
