import { conditionOf } from '../../kube/condition.ts';
import type { KubeObject } from '../../kube/object.ts';
import { stringAt } from '../../util/fields.ts';
import { has, onlyIf, someCondition, statusIs, statusQuery } from '../query.ts';
import type { Rule, Verdict } from '../verdict.ts';

/**
 * Plain CEL can't order quantities, and a volume may be larger than was asked. So a claim that is short of its
 * request shows only once a resizer has taken it up: in these conditions, or in `allocatedResourceStatuses`.
 */
const resizeTypes = ['ControllerResizeError', 'NodeResizeError', 'FileSystemResizePending', 'Resizing'];

function resizeState(object: KubeObject): string | undefined {
  const found = resizeTypes.map((type) => conditionOf(object, type)).find((c) => c?.status === 'True');
  if (!found) return stringAt(object.status, 'allocatedResourceStatuses', 'storage');
  return found.message ? `${found.type}: ${found.message}` : found.type;
}

function judge(object: KubeObject): Verdict {
  const phase = stringAt(object.status, 'phase');
  if (phase === 'Lost') {
    return { phase: 'failed', serving: false, reason: 'ClaimLost', message: 'its volume no longer exists' };
  }
  if (phase !== 'Bound') return { phase: 'starting', serving: false, message: 'it is not bound yet' };
  const resize = resizeState(object);
  return resize === undefined
    ? { phase: 'ready', serving: true, message: '' }
    : { phase: 'rollingOut', serving: true, message: `its resize has not finished (${resize})` };
}

export const persistentVolumeClaim: Rule = {
  group: '',
  kind: 'PersistentVolumeClaim',
  role: 'support',
  query: statusQuery(
    onlyIf(has('object.status.phase'), 'object.status.phase == "Bound"'),
    `!${someCondition('object.status', resizeTypes, statusIs('True'))}`,
    `!${has('object.status.allocatedResourceStatuses.storage')}`,
  ),
  judge,
};
