import { isTerminating, type KubeObject, toKubeObject } from '../../kube/object.ts';
import { at, fieldsAt, listAt, stringAt } from '../../util/fields.ts';
import { inItsNamespace } from '../admission.ts';
import { refusalOf } from '../api-error.ts';
import type { Fleet } from '../cluster/fleet.ts';
import type { WorkloadCluster } from '../cluster/workload-cluster.ts';
import { setConditions, type StoredCondition, synced } from '../conditions.ts';
import type { EventLoop, Task } from '../event-loop.ts';
import { describeRef, type Ref, refOf, type Store, type Stored } from '../store.ts';
import { readinessOf } from './object-readiness.ts';

export const pollSeconds = 60;

/** What one reconcile of an Object found. Whatever it lacks keeps its last value. */
interface Observation {
  mirror?: Stored;
  ready?: StoredCondition;
  error?: string;
}

/** The remote object that an Object managed when it was last reconciled. */
interface Link {
  task: Task;
  generation: number;
  watch: boolean;
  cluster?: WorkloadCluster;
  target: Ref;
}

const creating: StoredCondition = { type: 'Ready', status: 'False', reason: 'Creating' };

export function isProviderObject({ apiVersion, kind }: KubeObject): boolean {
  return kind === 'Object' && apiVersion === 'kubernetes.m.crossplane.io/v1alpha1';
}

function allows(object: Stored, action: 'Create' | 'Update' | 'Delete'): boolean {
  if (at(object, 'spec', 'managementPolicies') === undefined) return true;
  return listAt(object, 'spec', 'managementPolicies').some((policy) => policy === '*' || policy === action);
}

export function manifestOf(object: Stored): KubeObject {
  const manifest = toKubeObject(at(object, 'spec', 'forProvider', 'manifest'));
  return inItsNamespace({ ...manifest, metadata: { name: object.metadata.name, ...manifest.metadata } });
}

export function fieldManagerOf(object: Stored): string {
  return `provider-kubernetes/${object.metadata.name}`;
}

export function configName(object: Stored): string {
  return stringAt(object, 'spec', 'providerConfigRef', 'name') ?? 'default';
}

function connectionError(object: Stored, cluster: WorkloadCluster | undefined): string {
  return cluster
    ? `observe failed: cannot get object: Get "https://${cluster.server}/apis": dial tcp ${cluster.server}: connect: connection refused`
    : `connect failed: cannot get provider config: ClusterProviderConfig.kubernetes.m.crossplane.io "${configName(object)}" not found`;
}

/** Creates or updates the remote object as far as the management policies allow. */
function converge(object: Stored, manifest: KubeObject, cluster: WorkloadCluster): Observation {
  const target = refOf(manifest);
  const before = cluster.store.get(target);
  const creates = !before && allows(object, 'Create');
  if (!creates && !allows(object, 'Update')) {
    if (!before) return { error: 'observe failed: external resource does not exist' };
    return { mirror: before, ready: readinessOf(object, before, true) };
  }
  // The provider skips the update of an object that doesn't exist. It reports no error, and keeps its last mirror.
  if (!before && !creates) return {};
  const refusal = refusalOf(() => cluster.apply(manifest, fieldManagerOf(object)));
  const mirror = cluster.store.get(target);
  // The provider tries a change to an existing object as a dry run first, while it is still observing.
  const failure = before
    ? 'observe failed: cannot get desired state: cannot dry run SSA'
    : 'create failed: cannot create object: cannot create object';
  return {
    mirror,
    ready: creates ? creating : mirror && readinessOf(object, mirror, !refusal && mirror === before),
    error: refusal && `${failure}: ${refusal.message}`,
  };
}

/** provider-kubernetes, for namespaced Objects, with watches on and a one-minute poll. */
export class Provider {
  readonly #store: Store;
  readonly #loop: EventLoop;
  readonly #fleet: Fleet;
  /** By the Object's uid. */
  readonly #links = new Map<string, Link>();
  /** The uids of the Objects that have managed each remote object. */
  readonly #followers = new Map<string, Set<string>>();
  /** The uids of Objects that missed a change to their remote object, having no watch or no connection. */
  readonly #stale = new Set<string>();

  constructor(store: Store, loop: EventLoop, fleet: Fleet) {
    this.#store = store;
    this.#loop = loop;
    this.#fleet = fleet;
    store.watch((object, change) => {
      if (!isProviderObject(object)) return;
      const { uid, generation } = object.metadata;
      if (change === 'removed') this.#links.delete(uid);
      else if (this.#links.get(uid)?.generation !== generation) loop.enqueue(this.#task(refOf(object)));
    });
    fleet.watch((cluster, remote) => {
      this.#onRemoteChange(cluster, remote);
    });
    this.#schedulePoll();
  }

  #task(ref: Ref): Task {
    const task: Task = {
      name: describeRef(ref),
      run: () => {
        const object = this.#store.get(ref);
        if (object) this.#reconcile(object, task);
      },
    };
    return task;
  }

  #onRemoteChange(cluster: WorkloadCluster, remote: Stored): void {
    for (const uid of this.#followers.get(remoteKey(cluster, refOf(remote))) ?? []) {
      const link = this.#links.get(uid);
      if (link?.watch && cluster.reachable) this.#loop.enqueue(link.task);
      else if (link) this.#stale.add(uid);
    }
  }

  /**
   * Polls only the Objects that are stale or unreachable. Polling the others would change nothing, and slow the
   * simulation.
   */
  #schedulePoll(): void {
    const run = (): void => {
      for (const [uid, { cluster, task }] of this.#links) {
        if (this.#stale.has(uid) || !cluster?.reachable) this.#loop.enqueue(task);
      }
      this.#schedulePoll();
    };
    this.#loop.wakeAt({ name: 'provider poll', run }, this.#loop.now + pollSeconds * 1000);
  }

  #reconcile(object: Stored, task: Task): void {
    const manifest = manifestOf(object);
    const target = refOf(manifest);
    const cluster = this.#fleet.forProviderConfig(configName(object));
    const { uid, generation } = object.metadata;
    this.#link(uid, { task, generation, watch: at(object, 'spec', 'watch') === true, cluster, target });

    if (isTerminating(object) && (cluster?.reachable || !allows(object, 'Delete'))) {
      if (allows(object, 'Delete')) cluster?.delete(target);
      this.#loop.reset(task);
      const lingers = allows(object, 'Delete') && cluster?.store.get(target) !== undefined;
      if (!lingers) this.#store.remove(object);
      return;
    }
    const observation = cluster?.reachable
      ? converge(object, manifest, cluster)
      : { error: connectionError(object, cluster) };
    this.#report(object, observation);
    if (observation.error !== undefined) {
      this.#loop.retry(task, pollSeconds);
      return;
    }
    this.#loop.reset(task);
    if (observation.ready === creating) this.#loop.enqueue(task);
  }

  #link(uid: string, link: Link): void {
    this.#links.set(uid, link);
    this.#stale.delete(uid);
    if (!link.cluster) return;
    const key = remoteKey(link.cluster, link.target);
    this.#followers.set(key, (this.#followers.get(key) ?? new Set<string>()).add(uid));
  }

  #report(object: Stored, { mirror, ready, error }: Observation): void {
    const updates = [...(ready ? [ready] : []), synced(object.metadata.generation, error)];
    this.#store.writeStatus(object, {
      atProvider: mirror ? { manifest: mirror } : (fieldsAt(object, 'status', 'atProvider') ?? {}),
      conditions: setConditions(object.status, updates, this.#loop.now),
    });
  }
}

function remoteKey(cluster: WorkloadCluster, target: Ref): string {
  return `${cluster.name} ${describeRef(target)}`;
}
