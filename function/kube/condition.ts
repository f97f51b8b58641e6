import { listAt, numberAt, stringAt } from '../util/fields.ts';
import type { KubeObject } from './object.ts';

export type ConditionStatus = 'True' | 'False' | 'Unknown';

export interface Condition {
  type: string;
  status: ConditionStatus;
  reason: string;
  message: string;
}

export interface ObservedCondition extends Condition {
  observedGeneration?: number;
  lastTransitionTime?: string;
}

/** One condition from a holder of `conditions`: a status, a route's parent or a Gateway's listener. */
export function findCondition(holder: unknown, type: string): ObservedCondition | undefined {
  const found = listAt(holder, 'conditions').find((entry) => stringAt(entry, 'type') === type);
  if (found === undefined) return undefined;
  const status = stringAt(found, 'status');
  return {
    type,
    status: status === 'True' || status === 'False' ? status : 'Unknown',
    reason: stringAt(found, 'reason') ?? '',
    message: stringAt(found, 'message') ?? '',
    observedGeneration: numberAt(found, 'observedGeneration'),
    lastTransitionTime: stringAt(found, 'lastTransitionTime'),
  };
}

export function conditionOf(object: KubeObject | undefined, type: string): ObservedCondition | undefined {
  return findCondition(object?.status, type);
}

/** Whether a reported generation is behind the object's. An absent number is no evidence of that. */
export function lags(object: KubeObject, observedGeneration: number | undefined): boolean {
  const { generation } = object.metadata;
  return generation !== undefined && observedGeneration !== undefined && observedGeneration < generation;
}

/** As a clause of a message: `Ready is False: Creating: waiting for the database`. */
export function quote({ type, status, reason, message }: Condition): string {
  return [`${type} is ${status}`, reason, message].filter(Boolean).join(': ');
}
