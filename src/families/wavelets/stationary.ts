import type { Workspace } from "../../numeric/workspace.ts";
import type { Filter } from "./filters.ts";

/** The address of a circular sequence in the workspace; see numeric/assembly/wavelets.ts. */
export type Ring = number;
const RING_PADDING = 16;

/** Entry j of each list belongs to level j + 1, so the finest comes first. */
export interface Coefficients {
  details: Ring[];
  smooths: Ring[];
}

export const levelsOf = (length: number): number => Math.floor(Math.log2(length));

export const ringBytes = (length: number): number => 8 * (2 * length + RING_PADDING) + 64;

/** The undecimated wavelet transform of sequences of one length, each joined to its mirror image to make a ring. */
export class StationaryTransform {
  readonly levels: number;
  /** The length of a ring. */
  readonly size: number;
  readonly workspace: Workspace;
  private readonly length: number;
  private readonly taps: number;
  private readonly tapCount: number;
  private readonly edge: Float64Array;
  private readonly spare: Ring[];

  constructor(workspace: Workspace, { low, high }: Filter, length: number) {
    this.workspace = workspace;
    this.length = length;
    this.size = 2 * length;
    this.levels = levelsOf(length);
    this.taps = workspace.copyOf(low.flatMap((tap, k) => [tap, high[k]])).byteOffset;
    this.tapCount = low.length;
    this.edge = workspace.floats(this.size + RING_PADDING);
    this.spare = [this.ring(), this.ring()];
  }

  ring(): Ring {
    return this.workspace.floats(this.size + RING_PADDING).byteOffset;
  }

  view(ring: Ring): Float64Array {
    return new Float64Array(this.edge.buffer, ring, this.size);
  }

  /** Only the coarsest of the `smooths` is kept, unless `keepSmooths` is set. */
  forward(sequence: Float64Array, keepSmooths = false): Coefficients {
    const { edge, size, levels } = this;
    edge.set(sequence);
    for (let i = 0; i < this.length; i++) edge[size - 1 - i] = sequence[i];
    const details: Ring[] = [];
    const smooths: Ring[] = [];
    for (let j = 0; j < levels; j++) {
      details.push(this.ring());
      smooths.push(keepSmooths || j === levels - 1 ? this.ring() : this.spare[j % 2]);
      const finer = j === 0 ? edge.byteOffset : smooths[j - 1];
      this.workspace.kernels.analyse(finer, smooths[j], details[j], size, 2 ** j, this.taps, this.tapCount);
    }
    return { details, smooths };
  }

  /** Inverts the finest `levels` levels, from the smooth of the last of them. Details are asked for one at a time. */
  inverse(smooth: Ring, levels: number, detailAt: (level: number) => Ring): Float64Array {
    const { edge, size } = this;
    let coarser = smooth;
    for (let j = levels - 1; j >= 0; j--) {
      const finer = j === 0 ? edge.byteOffset : this.spare[j % 2];
      this.workspace.kernels.synthesise(finer, coarser, detailAt(j), size, 2 ** j, this.taps, this.tapCount);
      coarser = finer;
    }
    const sequence = new Float64Array(this.length);
    for (let i = 0; i < sequence.length; i++) sequence[i] = (edge[i] + edge[size - 1 - i]) / 2;
    return sequence;
  }

  /** The inner product of two sequences is the sum over levels of this times that of their coefficients. */
  share(level: number): number {
    return 2 ** -(level + 2);
  }
}
