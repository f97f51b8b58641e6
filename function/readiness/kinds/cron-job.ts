import type { KubeObject } from '../../kube/object.ts';
import { at, listAt, stringAt } from '../../util/fields.ts';
import { anyOf, isFilled, valueOr, whenever } from '../query.ts';
import type { Rule, Verdict } from '../verdict.ts';

/**
 * Ready unless its last run is over and did not succeed. Its status can't show why a run failed, or that it did once
 * the next has started. The API's times are in UTC, so they sort as text.
 */
function judge({ spec, status }: KubeObject): Verdict {
  const isReady =
    at(spec, 'suspend') === true ||
    listAt(status, 'active').length > 0 ||
    (stringAt(status, 'lastSuccessfulTime') ?? '') >= (stringAt(status, 'lastScheduleTime') ?? '');
  return isReady
    ? { phase: 'ready', serving: false, message: '' }
    : { phase: 'degraded', serving: false, message: 'its last scheduled run did not succeed' };
}

const timeQuery = (field: string): string => valueOr(`object.status.${field}`, '""');

export const cronJob: Rule = {
  group: 'batch',
  kind: 'CronJob',
  role: 'support',
  query: whenever(
    'has(object.status)',
    anyOf(
      `${valueOr('object.spec.suspend', 'false')} == true`,
      isFilled('object.status.active'),
      `${timeQuery('lastSuccessfulTime')} >= ${timeQuery('lastScheduleTime')}`,
    ),
  ),
  judge,
};
