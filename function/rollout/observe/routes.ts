import { modelService } from '../../api/model-service.ts';
import { readStored } from '../../composition/handler.ts';
import type { Finding } from '../../conditions/finding.ts';
import { conditionOf } from '../../kube/condition.ts';
import { indexByLabels } from '../../kube/label-index.ts';
import type { KubeObject, Labels } from '../../kube/object.ts';
import { secondsSince } from '../../kube/time.ts';
import { isRoutable } from '../../routing/endpoints.ts';
import { selectorsOf } from '../../routing/service-summary.ts';
import { isUnreachable } from '../availability.ts';
import { endpointWeight } from '../endpoint.ts';
import type { Replica } from '../replica.ts';

/** Why a service sends a replica nothing, though its endpoint has weight. */
export interface Unrouted extends Finding {
  /** The service has only yet to catch up. */
  isPending: boolean;
}

/** A replica, or an orphan. */
type Target = Pick<Replica, 'name' | 'observedEndpoint'> & Partial<Pick<Replica, 'desired' | 'health'>>;

/** What a ModelService's status says that its Gateway has accepted. */
export interface Route {
  name: string;
  /** The names of the replicas whose endpoints it selects, or will once they have one. */
  selected: ReadonlySet<string>;
  /** Whether its Gateway has accepted the replica's endpoint as it is observed, or that it has none. */
  hasAccepted(replica: Target): boolean;
  /** Whether it says that it sends the replica any requests. */
  sendsTo(replica: Replica): boolean;
  /** Undefined if it sends the replica its share, or if it is in no state to say what it sends. */
  whyUnrouted(replica: Replica): Unrouted | undefined;
  /** What it says of itself, if it is not ready. */
  problem: string | undefined;
}

/**
 * With these reasons, a service that lists no backends is waiting for its Gateway to accept a change. With the others
 * it may never list any, whatever a deployment does.
 */
const changingReasons = new Set(['Configuring', 'RouteRefused', 'ClusterUnreachable', 'NoEndpoints']);

/** A service that has been configuring its routes for longer than this is no longer just catching up. */
const catchUpSeconds = 60;

function readRoute(
  service: KubeObject,
  select: (selectors: readonly Labels[]) => Target[],
  now: number,
): Route {
  const accepted = readStored(modelService.status, service.status)?.backends;
  const backends = accepted && new Map(accepted.map((backend) => [backend.name, backend]));
  const ready = conditionOf(service, 'RoutingReady');
  const problem = ready && ready.status !== 'True' ? `${ready.reason}: ${ready.message}` : undefined;
  const isCatchingUp =
    ready?.reason === 'Configuring' && secondsSince(ready.lastTransitionTime, now) < catchUpSeconds;
  return {
    name: service.metadata.name ?? '',
    selected: new Set(select(selectorsOf(service)).map(({ name }) => name)),
    hasAccepted(replica) {
      if (!backends) return false;
      const { name, observedEndpoint: endpoint } = replica;
      const backend = backends.get(name);
      const weight = endpoint ? (endpointWeight(endpoint) ?? 1) : 0;
      // An endpoint that no route can lead to has what weight 0 asks for.
      if (!backend) return weight === 0 && !(endpoint && isRoutable(endpoint));
      const generation = endpoint?.metadata.generation;
      const isSeen =
        (generation === undefined || (backend.endpointGeneration ?? generation) === generation) &&
        (backend.endpointWeight ?? weight) === weight;
      // A dark cluster's route can't be changed, so the control plane's part is all that there is to wait for.
      if (isSeen && isUnreachable(replica)) return true;
      if (!endpoint) return backend.weight === 0;
      return (
        isSeen && (backend.weight > 0 || backend.standby === true || backend.overflow === true) === weight > 0
      );
    },
    sendsTo: ({ name }) => (backends?.get(name)?.weight ?? 0) > 0,
    whyUnrouted({ name }) {
      const backend = backends?.get(name);
      if (backend && (backend.weight > 0 || backend.standby)) return undefined;
      if (!backends && !changingReasons.has(ready?.reason ?? '')) return undefined;
      const subject = `ModelService ${service.metadata.name ?? ''}`;
      if (backend?.overflow)
        return {
          reason: 'TooManyBackends',
          message: `${subject} has no room for it in its route`,
          isPending: false,
        };
      const isPending = !backend || problem === undefined || isCatchingUp;
      const what = backends ? 'sends it no requests yet' : 'has not had its route accepted';
      return { reason: 'WaitingForRouting', message: `${subject} ${what}`, isPending };
    },
    problem,
  };
}

/** The services that select any of these replicas. */
export function routesTo(replicas: readonly Target[], services: readonly KubeObject[], now: number): Route[] {
  const select = indexByLabels(
    replicas,
    ({ observedEndpoint, desired }) => (observedEndpoint ?? desired)?.metadata.labels,
  );
  return services
    .map((service) => readRoute(service, select, now))
    .filter(({ selected }) => selected.size > 0);
}

/** The endpoints that these services' routes send requests to. A route can outlast its replica by some seconds. */
export function routedNames(services: readonly KubeObject[]): string[] {
  return services
    .flatMap(({ status }) => readStored(modelService.status, status)?.backends ?? [])
    .flatMap(({ name, weight }) => (weight > 0 ? name : []));
}
