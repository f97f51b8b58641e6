import { compileQuery } from '../../cel/query.ts';
import { conditionOf } from '../../kube/condition.ts';
import type { KubeObject } from '../../kube/object.ts';
import { stringAt } from '../../util/fields.ts';
import { conditionsIn, type StoredCondition } from '../conditions.ts';

function ready(holds: boolean, message?: string): StoredCondition {
  return holds
    ? { type: 'Ready', status: 'True', reason: 'Available' }
    : { type: 'Ready', status: 'False', reason: 'Unavailable', message };
}

function byQuery(expression: string, remote: KubeObject): StoredCondition {
  const query = compileQuery(expression);
  if ('error' in query) return ready(false, `cannot compile the CEL query: ${query.error}`);
  const result = query.evaluate(remote);
  if ('error' in result) return ready(false, `cannot evaluate the CEL query: ${result.error}`);
  return ready(result.value);
}

/** An Object's Ready condition under its readiness policy, or nothing if it keeps the one it has. */
export function readinessOf(
  object: KubeObject,
  remote: KubeObject,
  upToDate: boolean,
): StoredCondition | undefined {
  switch (stringAt(object, 'spec', 'readiness', 'policy')) {
    case 'DeriveFromObject':
      return ready(conditionOf(remote, 'Ready')?.status === 'True');
    case 'AllTrue': {
      const conditions = conditionsIn(remote.status);
      return ready(conditions.length > 0 && conditions.every(({ status }) => status === 'True'));
    }
    case 'DeriveFromCelQuery':
      return byQuery(stringAt(object, 'spec', 'readiness', 'celQuery') ?? '', remote);
    default:
      return upToDate ? ready(true) : undefined;
  }
}
