// The free choices of the progressive method. Any values give a valid bound, as long as a stage sees only its own training
// draws; these were chosen for accuracy and tightness together (bench/accuracy.ts).
import { argMin } from "../numeric/vectors.ts";
import { type Objective, objectiveOf, type Training } from "./objective.ts";

export const T = {
  K: 16,
  orders: 16,
  stages: [1, 2, 3, 4, 6, 8, 11],
  nu: 20,
  numax: 0.5,
  ridge: 30,
  top: 0.95,
  early: 0.25,
  six: 6,
  linEarly: 0,
  power: 0,
};

export const MOST_BLOCKS = 16;

/** How many blocks each stage trains on. A stage is tested on the blocks up to the next one's. */
export const stagesFor = (blockCount: number): number[] => T.stages.filter((blocks) => blocks < blockCount);

/** Each order starts at another block. Without Gram matrices a fit is dearer, so there are fewer. */
export const orderCountFor = (blockCount: number, hasGram: boolean): number =>
  Math.min(blockCount, hasGram ? T.orders : 8);

export interface StagePlan {
  objective: Objective;
  guess: number;
  stake: number;
}

/** `totalDraws` is the number in the whole game, which is known beforehand. */
export function planStage(training: Training, totalDraws: number, linear: boolean): StagePlan {
  const { risks, draws, blocks } = training;
  const best = argMin(risks);
  const risk = risks[best];
  const variance = Math.max(
    0,
    blocks.reduce((total, block) => total + block.sumsOfSquares[best], 0) / draws - risk * risk,
  );
  const share = draws / totalDraws;
  const stake =
    Math.min(T.top, Math.sqrt(T.six / (totalDraws * variance))) /
    (1 + (linear ? T.linEarly + T.early : T.early) / 16 / share);
  return {
    objective: objectiveOf(training, Math.min(T.numax, T.nu / draws), (T.ridge * risk) / draws),
    guess: Math.min(1, risk),
    stake,
  };
}
