import { sha256 } from '../../function/util/digest.ts';

/** Choices that depend only on the seed and on how many came before. */
export function createRandom(seed) {
  let drawn = 0;
  const fraction = () => Number.parseInt(sha256(`${seed}/${drawn++}`).slice(0, 8), 16) / 2 ** 32;
  const between = (low, high) => low + Math.floor(fraction() * (high - low + 1));
  const pick = (choices) => choices[between(0, choices.length - 1)];
  return {
    between,
    pick,
    chance: (probability) => fraction() < probability,
    /** From `{ choice: weight }`. */
    weighted: (weights) =>
      pick(Object.entries(weights).flatMap(([choice, weight]) => Array(weight).fill(choice))),
  };
}
