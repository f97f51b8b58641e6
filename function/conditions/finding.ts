import type { Condition, ConditionStatus } from '../kube/condition.ts';
import { groupBy, sortBy } from '../util/collections.ts';
import { errorMessage } from '../util/error-message.ts';
import { bounded, joinClauses, someNames } from './message.ts';
import { rank, type Reason } from './reasons.ts';

/** Something worth reporting, before it is known which condition will carry it. */
export interface Finding {
  reason: Reason;
  message: string;
}

export function condition(type: string, status: ConditionStatus, { reason, message }: Finding): Condition {
  return { type, status, reason, message: bounded(message) };
}

/** True with the `healthy` reason, unless there is a problem. */
export function trueUnless(
  type: string,
  problem: Finding | undefined,
  healthy: Reason,
  otherwise: ConditionStatus = 'False',
): Condition {
  return problem
    ? condition(type, otherwise, problem)
    : condition(type, 'True', { reason: healthy, message: '' });
}

export function stalledCondition(stall: Finding | undefined): Condition {
  return condition('Stalled', stall ? 'True' : 'False', stall ?? { reason: 'NotStalled', message: '' });
}

/** For when no status could be derived. Only a person can shrink a response that is too large, so that stalls. */
export function unknownConditions(types: readonly string[], cause: Finding): Condition[] {
  const isStall = (type: string): boolean => type === 'Stalled' && cause.reason === 'ResponseTooLarge';
  return types.map((type) => condition(type, isStall(type) ? 'True' : 'Unknown', cause));
}

export function worstFirst<T extends Finding>(findings: readonly T[]): T[] {
  return sortBy(findings, ({ reason, message }) => [rank(reason), message]);
}

/** One finding for many subjects: the worst reason, and a message that groups those who say the same. */
export function aggregate(findings: readonly (Finding & { subject: string })[]): Finding | undefined {
  const ranked = worstFirst(findings);
  const [worst] = ranked;
  if (!worst) return undefined;
  const groups = groupBy(ranked, ({ reason, message }) => (message ? `${reason}: ${message}` : reason));
  const clauses = [...groups].map(
    ([text, group]) => `${someNames(group.map(({ subject }) => subject))}: ${text}`,
  );
  return { reason: worst.reason, message: joinClauses(clauses) };
}

export function internalError(error: unknown): Finding {
  return {
    reason: 'InternalError',
    message: `The function hit a bug, and skipped what depends on the step that failed: ${errorMessage(error)}`,
  };
}
