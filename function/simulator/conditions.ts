import type { ConditionStatus } from '../kube/condition.ts';
import { formatTime } from '../kube/time.ts';
import { listAt } from '../util/fields.ts';

export interface StoredCondition {
  type: string;
  status: ConditionStatus;
  reason: string;
  message?: string;
  observedGeneration?: number;
  lastTransitionTime?: string;
}

export function statusOf(holds: boolean): ConditionStatus {
  return holds ? 'True' : 'False';
}

export function conditionsIn(holder: unknown): StoredCondition[] {
  return listAt(holder, 'conditions') as StoredCondition[];
}

/** The holder's conditions with these set. As in Crossplane, a new reason or message is a transition too. */
export function setConditions(
  holder: unknown,
  updates: readonly StoredCondition[],
  now: number,
): StoredCondition[] {
  const conditions = new Map(conditionsIn(holder).map((condition) => [condition.type, condition]));
  for (const update of updates) {
    const old = conditions.get(update.type);
    const message = update.message === '' ? undefined : update.message;
    const same = old?.status === update.status && old.reason === update.reason && old.message === message;
    const lastTransitionTime = same ? old.lastTransitionTime : formatTime(now);
    conditions.set(update.type, { ...update, message, lastTransitionTime });
  }
  return [...conditions.values()];
}

/** The condition that every Crossplane reconciler ends with. */
export function synced(observedGeneration: number, error?: string): StoredCondition {
  return {
    type: 'Synced',
    status: statusOf(error === undefined),
    reason: error === undefined ? 'ReconcileSuccess' : 'ReconcileError',
    message: error,
    observedGeneration,
  };
}
