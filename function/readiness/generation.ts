/** Tells whether an object's status describes its current spec, by comparing generations. */
import { lags } from '../kube/condition.ts';
import type { KubeObject } from '../kube/object.ts';
import { numberAt } from '../util/fields.ts';
import { has, onlyIf, valueOr, whenever } from './query.ts';
import type { Verdict } from './verdict.ts';

const generation = 'object.metadata.generation';

/** `lags` in CEL, for the `observedGeneration` of a status or a condition. */
export function lagsQuery(holder: string): string {
  const observed = `${holder}.observedGeneration`;
  return onlyIf(onlyIf(has(generation), has(observed)), `${observed} < ${generation}`);
}

export const isCurrentQuery = whenever(
  has(generation),
  `${valueOr('object.status.observedGeneration', '-1')} >= ${generation}`,
);

type PhaseAndMessage = Pick<Verdict, 'phase' | 'message'>;

export const unreported: PhaseAndMessage = {
  phase: 'starting',
  message: 'its controller has not reported yet',
};
export const outdated: PhaseAndMessage = {
  phase: 'rollingOut',
  message: 'its controller has not seen the latest change',
};

/** For a kind whose controller may write no `observedGeneration`, so that its absence is no evidence. */
export function statusLags(object: KubeObject): boolean {
  return lags(object, numberAt(object.status, 'observedGeneration'));
}

/** Why status can't speak for the current spec, for a kind whose controller writes `observedGeneration`. */
export function whyNotCurrent(object: KubeObject): PhaseAndMessage | undefined {
  const observed = numberAt(object.status, 'observedGeneration');
  if (object.status === undefined) return unreported;
  if (observed === undefined && object.metadata.generation !== undefined) return unreported;
  return lags(object, observed) ? outdated : undefined;
}
