import type { Finding } from '../../conditions/finding.ts';
import type { PassResult } from '../../rollout/run.ts';

/** Why no pass ran. */
export interface Hold {
  cause: Finding;
  /** What ReplicasScheduled reports, if that is not `cause`. */
  shortfall?: Finding;
  /** spec.strategy.verification is among the fields at fault. */
  hasInvalidCheck?: boolean;
}

/** The pass that ran, or why none did. */
export type Decision = PassResult | Hold;

export function isHold(decision: Decision): decision is Hold {
  return 'cause' in decision;
}
