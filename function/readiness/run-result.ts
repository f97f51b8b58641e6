import type { ConditionStatus } from '../kube/condition.ts';
import type { ObjectVerdict } from './provider-object.ts';
import { withReason } from './verdict.ts';

/** The result of a remote Job or other run. `succeeded` is Unknown until it has either succeeded or failed. */
export interface RunResult {
  succeeded: ConditionStatus;
  /** The cluster would not create it. */
  refused: boolean;
  message: string;
}

export function runOf({ phase, applied, failure, reason, message }: ObjectVerdict): RunResult {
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
