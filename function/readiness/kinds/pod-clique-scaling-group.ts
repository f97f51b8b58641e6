import type { KubeObject } from '../../kube/object.ts';
import { stringAt } from '../../util/fields.ts';
import { groveRule } from '../grove-status.ts';

/** A copy is one gang. */
export const podCliqueScalingGroup = groveRule('PodCliqueScalingGroup');

/**
 * A change to the set's template leaves a group's generation alone, so the group looks ready on the old spec
 * until it notices. Only the two hashes show that. An absent one is no evidence against.
 */
export function groupRunsSetRevision(set: KubeObject, group: KubeObject): boolean {
  const wanted = stringAt(set.status, 'currentGenerationHash');
  const running = stringAt(group.status, 'currentPodCliqueSetGenerationHash');
  return wanted === undefined || running === undefined || wanted === running;
}
