import { modelService } from '../../api/model-service.ts';
import { readSpec, readStored } from '../../composition/handler.ts';
import { conditionOf } from '../../kube/condition.ts';
import { indexByLabels } from '../../kube/label-index.ts';
import type { KubeObject, Labels } from '../../kube/object.ts';
import { stringAt } from '../../util/fields.ts';
import { endpointWeight } from '../endpoint.ts';
import type { Replica } from '../replica.ts';

/** What a ModelService's status says that its Gateway has accepted. */
export interface Route {
  name: string;
  /** The names of the replicas whose endpoints it selects, or will once they have one. */
  selected: ReadonlySet<string>;
  /** Whether its Gateway has accepted the replica's endpoint as it is observed, or that it has none. */
  hasAccepted(replica: Replica): boolean;
  /** What it says of itself, if it is not ready. */
  problem: string | undefined;
}

function readRoute(service: KubeObject, select: (selectors: readonly Labels[]) => Replica[]): Route {
  const entries = readSpec(modelService, service).spec?.endpoints;
  // A service with an invalid spec keeps its last route, which may lead to any replica, so it counts as selecting all.
  const selectors = entries?.map(({ selector }) => selector.matchLabels) ?? [{}];
  const accepted = readStored(modelService.status, service.status)?.backends;
  const backends = accepted && new Map(accepted.map((backend) => [backend.name, backend]));
  const ready = conditionOf(service, 'RoutingReady');
  return {
    name: service.metadata.name ?? '',
    selected: new Set(select(selectors).map(({ name }) => name)),
    hasAccepted({ name, observedEndpoint: endpoint }) {
      if (!backends) return false;
      const backend = backends.get(name);
      if (!endpoint) return (backend?.weight ?? 0) === 0;
      const weight = endpointWeight(endpoint) ?? 1;
      // An endpoint with no backend yet is in no route, which is what weight 0 asks for.
      if (!backend)
        return weight === 0 && stringAt(endpoint, 'status', 'routing', 'backendName') === undefined;
      const { generation } = endpoint.metadata;
      return (
        (generation === undefined || (backend.endpointGeneration ?? generation) === generation) &&
        (backend.endpointWeight ?? weight) === weight &&
        (backend.weight > 0 || backend.standby === true) === weight > 0
      );
    },
    problem: ready && ready.status !== 'True' ? `${ready.reason}: ${ready.message}` : undefined,
  };
}

/** The services that select any of these replicas. */
export function routesTo(replicas: readonly Replica[], services: readonly KubeObject[]): Route[] {
  const select = indexByLabels(
    replicas,
    ({ observedEndpoint, desired }) => (observedEndpoint ?? desired).metadata.labels,
  );
  return services.map((service) => readRoute(service, select)).filter(({ selected }) => selected.size > 0);
}
