/** Sorts a replica's Objects into the components that its status talks about: engines, the picker and the route. */
import type { KubeObject } from '../../kube/object.ts';
import { groupRunsSetRevision } from '../../readiness/kinds/pod-clique-scaling-group.ts';
import { manifestOf, type ObjectVerdict } from '../../readiness/provider-object.ts';
import { sortBy } from '../../util/collections.ts';
import { engineOfWorkloadKey, isScalingGroupKey, keys, scalingGroupKey } from '../../workloads/keys.ts';

/** One thing that a replica needs on its cluster, with the verdict on it. */
export interface Component {
  /** What a message calls it, as in `engine decode` or `the route`. */
  name: string;
  /** `support` is everything that runs no pods and is not the route, such as the namespace and the picker's Role. */
  type: 'engine' | 'picker' | 'route' | 'support';
  /** For an engine, its name in the replica's spec. */
  engine?: string;
  manifest: KubeObject | undefined;
  verdict: ObjectVerdict;
}

/**
 * A PodCliqueSet reports only whether the whole set is available, as a count of 0 or 1. The engine's copies are
 * the replicas of the set's scaling group, so the two verdicts are combined.
 */
function withScalingGroup(set: ObjectVerdict, group: ObjectVerdict | undefined): ObjectVerdict {
  const groupFailure = group?.failure?.cause === 'missing' ? undefined : group?.failure;
  const joined = { ...set, failure: set.failure ?? groupFailure };
  if (!group?.exists) {
    return set.phase === 'ready'
      ? { ...joined, phase: 'starting', message: 'its scaling group has not been read yet' }
      : joined;
  }
  const counted = { ...joined, serving: set.exists && group.serving, copies: group.copies };
  if (set.phase === 'rollingOut' || set.phase === 'terminating') return counted;
  if (group.phase !== 'ready') return { ...counted, phase: group.phase, message: group.message };
  if (set.remote && group.remote && !groupRunsSetRevision(set.remote, group.remote)) {
    return { ...counted, phase: 'rollingOut', message: 'its scaling group still runs an older revision' };
  }
  return counted;
}

function componentOf(
  key: string,
  manifest: KubeObject | undefined,
  verdict: ObjectVerdict,
  verdicts: ReadonlyMap<string, ObjectVerdict>,
): Component {
  const engine = engineOfWorkloadKey(key);
  if (engine !== undefined) {
    const combined =
      manifest?.kind === 'PodCliqueSet'
        ? withScalingGroup(verdict, verdicts.get(scalingGroupKey(engine)))
        : verdict;
    return { name: `engine ${engine}`, type: 'engine', engine, manifest, verdict: combined };
  }
  if (key === keys.picker) return { name: 'the endpoint picker', type: 'picker', manifest, verdict };
  if (key === keys.route) {
    // A degraded route has an unresolved backend. This one has no other, so it answers every request with an error.
    const serving = verdict.serving && verdict.phase !== 'degraded';
    return { name: 'the route', type: 'route', manifest, verdict: { ...verdict, serving } };
  }
  const name = `${manifest?.kind ?? key} ${manifest?.metadata.name ?? ''}`.trim();
  return { name, type: 'support', manifest, verdict };
}

const typeOrder: readonly Component['type'][] = ['engine', 'picker', 'route', 'support'];

/** The components in the order in which messages list them. Both maps are keyed by composition resource name. */
export function componentsOf(
  objects: ReadonlyMap<string, KubeObject>,
  verdicts: ReadonlyMap<string, ObjectVerdict>,
): Component[] {
  const components = [...verdicts]
    .filter(([key]) => !isScalingGroupKey(key))
    .map(([key, verdict]) => componentOf(key, manifestOf(objects.get(key)), verdict, verdicts));
  return sortBy(components, ({ type, name }) => [typeOrder.indexOf(type), name]);
}
