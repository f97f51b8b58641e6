import { conditionOf, quote } from '../../kube/condition.ts';
import type { KubeObject } from '../../kube/object.ts';
import { fieldsAt } from '../../util/fields.ts';
import { isCurrentQuery, whyNotCurrent } from '../generation.ts';
import { someCondition, statusIs, statusQuery } from '../query.ts';
import type { Rule, Verdict } from '../verdict.ts';

/**
 * Mirrors the newest run's `Succeeded`. `Ready` alone can be True though no run has ever succeeded. Before Cartographer
 * v0.5.0, or if the stamped kind has no `Succeeded`, a success can't be seen and the Runnable stays Unknown.
 */
const stampedType = 'StampedObjectCondition';

function phaseOf(object: KubeObject): Omit<Verdict, 'serving'> {
  const ready = conditionOf(object, 'Ready');
  const outcome = conditionOf(object, stampedType)?.status;
  if (outcome === 'False') return { phase: 'failed', message: 'its latest run has failed' };
  // Outputs are missing as a matter of course until a run has succeeded.
  const awaitsOutputs = outcome !== 'True' && ready?.reason === 'OutputPathNotSatisfied';
  if (ready?.status === 'False' && !awaitsOutputs) return { phase: 'failed', message: quote(ready) };
  if (outcome !== 'True') return { phase: 'unknown', message: 'its latest run has not reported success' };
  return ready?.status === 'True'
    ? { phase: 'ready', message: '' }
    : { phase: 'unknown', message: 'its controller does not report it ready' };
}

/** Cartographer's Runnable. It serves while it has outputs, which may be an older run's. */
export const runnable: Rule = {
  group: 'carto.run',
  kind: 'Runnable',
  role: 'run',
  query: statusQuery(
    isCurrentQuery,
    ...['Ready', stampedType].map((type) => someCondition('object.status', [type], statusIs('True'))),
  ),
  judge: (object) => ({
    serving: Object.keys(fieldsAt(object.status, 'outputs') ?? {}).length > 0,
    ...(whyNotCurrent(object) ?? phaseOf(object)),
  }),
};
