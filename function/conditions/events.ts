import { type Condition, conditionOf } from '../kube/condition.ts';
import type { KubeObject } from '../kube/object.ts';
import { eventSeverity } from './reasons.ts';

export interface Event {
  severity: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

/** One event for each noteworthy reason that a condition has just taken. */
export function eventsOnChange(composite: KubeObject, conditions: readonly Condition[]): Event[] {
  const events = new Map<string, Event>();
  for (const { type, reason, message } of conditions) {
    const severity = eventSeverity(reason);
    if (!severity || events.has(reason) || conditionOf(composite, type)?.reason === reason) continue;
    events.set(reason, { severity, reason, message });
  }
  return [...events.values()];
}
