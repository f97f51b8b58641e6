/**
 * How often provider-kubernetes reads an Object's remote object unprompted. It has one rate limit for the whole fleet,
 * and writes to the control plane each time. So Objects are left to its `--poll` of ten minutes and to its watches, but
 * for these. Provider 1.2 ignores the annotation, and needs `--poll=1m`.
 */
import { annotated, type KubeObject } from '../kube/object.ts';

export const pollAnnotation = 'crossplane.io/poll-interval';

export const pollInterval = {
  /** A dark cluster sends no event, so one Object asks for all the others. */
  gateway: '30s',
  /** Something is wrong or under way. Changing the annotation also has the provider read the object at once. */
  close: '1m',
  /** A watch can die in silence, as when its credentials are revoked. This bounds how long Ready is then wrong. */
  engine: '2m',
} as const;

export type Pace = keyof typeof pollInterval;

export function polled(object: KubeObject, pace: Pace | undefined): KubeObject {
  return annotated(object, pollAnnotation, pace && pollInterval[pace]);
}
