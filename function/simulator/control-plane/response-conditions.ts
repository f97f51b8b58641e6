import { Ready, type RunFunctionResponse, Status } from '@crossplane-org/function-sdk-typescript';
import type { ConditionStatus } from '../../kube/condition.ts';
import { conditionsIn, type StoredCondition } from '../conditions.ts';
import type { Stored } from '../store.ts';

/** Crossplane sets these itself, and ignores them in a response. */
const systemTypes = new Set(['Ready', 'Synced', 'Healthy', 'Responsive', 'UpToDate']);

const statuses = new Map<Status, ConditionStatus>([
  [Status.STATUS_CONDITION_TRUE, 'True'],
  [Status.STATUS_CONDITION_FALSE, 'False'],
]);

export function sentConditions(response: RunFunctionResponse | undefined): StoredCondition[] {
  return (response?.conditions ?? [])
    .filter(({ type }) => !systemTypes.has(type))
    .map(({ type, status, reason, message }) => ({
      type,
      status: statuses.get(status) ?? 'Unknown',
      reason,
      message,
    }));
}

/**
 * After a fatal result, Crossplane sets the conditions that the response holds, and makes every other custom one
 * Unknown.
 */
export function fatalConditions(
  composite: Stored,
  response: RunFunctionResponse | undefined,
): StoredCondition[] {
  const sent = sentConditions(response);
  const unknown = conditionsIn(composite.status)
    .filter(({ type }) => !systemTypes.has(type) && !sent.some((condition) => condition.type === type))
    .map(({ type }): StoredCondition => ({ type, status: 'Unknown', reason: 'FatalError' }));
  return [...sent, ...unknown];
}

export function readyCondition(
  { desired }: RunFunctionResponse,
  observedGeneration: number,
): StoredCondition {
  const available = { type: 'Ready', status: 'True', reason: 'Available', observedGeneration } as const;
  const creating = { ...available, status: 'False', reason: 'Creating' } as const;
  if (desired?.composite?.ready === Ready.READY_TRUE) return available;
  if (desired?.composite?.ready === Ready.READY_FALSE) return creating;
  const unready = Object.entries(desired?.resources ?? {})
    .filter(([, { ready }]) => ready !== Ready.READY_TRUE)
    .map(([key]) => key)
    .sort();
  if (unready.length === 0) return available;
  const more = unready.length > 3 ? `, and ${unready.length - 3} more` : '';
  return { ...creating, message: `Unready resources: ${unready.slice(0, 3).join(', ')}${more}` };
}
