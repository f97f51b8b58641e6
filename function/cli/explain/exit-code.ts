import { exitCode as shared } from '../exit-code.ts';

/** These names are public too: the JSON output gives one of them as `outcome`. */
export const exitCode = {
  ready: shared.success,
  notReady: 1,
  badInput: shared.badInput,
  cannotFinish: shared.cannotFinish,
  unknown: 4,
  stalled: 5,
  empty: 6,
} as const;
