import { exitCode as shared } from '../exit-code.ts';

/** The names of the verdicts are public too, as `outcome` in the JSON output. */
export const exitCode = {
  ready: shared.success,
  notReady: 1,
  badInput: shared.badInput,
  cannotFinish: shared.cannotFinish,
  unknown: 4,
  stalled: 5,
  empty: 6,
} as const;
