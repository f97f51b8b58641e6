import type { ConditionStatus } from '../kube/condition.ts';
import type { ObjectVerdict } from './provider-object.ts';
import { withReason } from './verdict.ts';

/** A run-to-completion object: True once it has succeeded, False once it has failed, and Unknown until then. */
export interface Run {
  succeeded: ConditionStatus;
  /** The cluster would not create it. */
  refused: boolean;
  message: string;
}

export function runOf({ phase, applied, failure, reason, message }: ObjectVerdict): Run {
  if (failure?.cause === 'rejected')
    return { succeeded: 'False', refused: true, message: `was refused: ${failure.message}` };
  if (applied && phase === 'ready') return { succeeded: 'True', refused: false, message: 'succeeded' };
  if (applied && phase === 'failed')
    return { succeeded: 'False', refused: false, message: `failed: ${withReason(reason, message)}` };
  return {
    succeeded: 'Unknown',
    refused: false,
    message: `has not finished: ${failure?.message ?? message}`,
  };
}
