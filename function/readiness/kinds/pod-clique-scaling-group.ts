import type { KubeObject } from '../../kube/object.ts';
import { stringAt } from '../../util/fields.ts';
import { groveRule } from '../grove-status.ts';

/** A copy is one gang. */
export const podCliqueScalingGroup = groveRule('PodCliqueScalingGroup');

/**
 * Whether the group has taken up the set's current template. A change to that template leaves the group's
 * generation alone, so the group looks ready on the old spec until it notices, and only these hashes differ. If
 * either hash is absent, the group is assumed to be current.
 */
export function groupRunsSetRevision(set: KubeObject, group: KubeObject): boolean {
  const wanted = stringAt(set.status, 'currentGenerationHash');
  const running = stringAt(group.status, 'currentPodCliqueSetGenerationHash');
  return wanted === undefined || running === undefined || wanted === running;
}
