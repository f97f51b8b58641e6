import type { ManagementPolicy } from '../../composition/remote-object.ts';
import type { KubeObject } from '../../kube/object.ts';
import { groupRunsSetRevision } from '../../readiness/kinds/pod-clique-scaling-group.ts';
import type { Judgement } from '../../readiness/provider-object.ts';
import { queryFor } from '../../readiness/rules.ts';
import { sortBy } from '../../util/collections.ts';
import { isFields, stringAt } from '../../util/fields.ts';
import { engineOfWorkloadKey, isScalingGroupKey, keys, scalingGroupKey } from '../../workloads/keys.ts';

export type Judged = Judgement & { manifest: KubeObject | undefined };

/** One thing that a replica needs, named as a message would name it. */
export interface Part extends Judged {
  role: 'engine' | 'picker' | 'route' | 'support';
  subject: string;
  /** An engine's name. */
  engine?: string;
}

export function wrappingOf(
  key: string,
  manifest: KubeObject,
): { query?: string; policies?: ManagementPolicy[] } {
  // The namespace is shared with the team's other replicas and its Secrets, so it is never ours to change.
  if (key === keys.namespace) return { policies: ['Observe', 'Create'] };
  if (isScalingGroupKey(key)) return { query: queryFor(manifest), policies: ['Observe', 'Update'] };
  const hasStatus = engineOfWorkloadKey(key) !== undefined || key === keys.picker || key === keys.route;
  return hasStatus ? { query: queryFor(manifest) } : {};
}

export function mountsClaim(manifest: unknown, claimName: string): boolean {
  if (stringAt(manifest, 'persistentVolumeClaim', 'claimName') === claimName) return true;
  const children = Array.isArray(manifest) || isFields(manifest) ? Object.values(manifest) : [];
  return children.some((child) => mountsClaim(child, claimName));
}

/** A Grove set counts only 0 or 1, so the copies are read from its scaling group. */
function withScalingGroup(set: Judged, group: Judged | undefined): Judged {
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

function partOf(key: string, judged: Judged, all: ReadonlyMap<string, Judged>): Part {
  const engine = engineOfWorkloadKey(key);
  if (engine !== undefined) {
    const whole =
      judged.manifest?.kind === 'PodCliqueSet'
        ? withScalingGroup(judged, all.get(scalingGroupKey(engine)))
        : judged;
    return { ...whole, role: 'engine', subject: `engine ${engine}`, engine };
  }
  if (key === keys.picker) return { ...judged, role: 'picker', subject: 'the endpoint picker' };
  // The route has one backend, so with that unresolved it answers every request with an error.
  if (key === keys.route) {
    return {
      ...judged,
      serving: judged.serving && judged.phase !== 'degraded',
      role: 'route',
      subject: 'the route',
    };
  }
  return {
    ...judged,
    role: 'support',
    subject: `${judged.manifest?.kind ?? key} ${judged.manifest?.metadata.name ?? ''}`.trim(),
  };
}

const roleOrder: readonly Part['role'][] = ['engine', 'picker', 'route', 'support'];

export function judgeParts(judged: ReadonlyMap<string, Judged>): Part[] {
  const parts = [...judged]
    .filter(([key]) => !isScalingGroupKey(key))
    .map(([key, entry]) => partOf(key, entry, judged));
  return sortBy(parts, ({ role, subject }) => [roleOrder.indexOf(role), subject]);
}
