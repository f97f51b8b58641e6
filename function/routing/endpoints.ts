/** Turns the ModelEndpoints that a ModelService selects into what its route needs to know about them. */
import { label } from '../api/labels.ts';
import { modelEndpoint } from '../api/model-endpoint.ts';
import type { ServiceEntry } from '../api/model-service.ts';
import { readSpec } from '../composition/handler.ts';
import { isTerminating, type KubeObject } from '../kube/object.ts';
import { numberAt, stringAt } from '../util/fields.ts';
import { parseTarget, type Target } from './backend.ts';
import { routeWeights } from './route-weights.ts';

/** An endpoint that a route can send traffic to. */
export interface Endpoint {
  name: string;
  generation?: number;
  /** Its own spec.weight. */
  weight: number;
  /** Its traffic weight relative to all of the service's endpoints, with its entry's weight taken into account. */
  routeWeight: number;
  /** The Service that leads to it. */
  backendName: string;
  port: number;
  rewritePath?: string;
  /** The Host header that it needs, since one server outside the fleet may answer for many names. */
  hostname?: string;
  /** Where spec.url points, if that is valid. */
  target?: Target;
  /** For a replica's endpoint, the ModelDeployment that it belongs to. */
  deployment?: string;
  cluster?: string;
}

export interface Selection {
  endpoints: Endpoint[];
  /** The names of the ModelEndpoints that were selected, but have no backend yet. */
  unusable: string[];
}

function toEndpoint(endpoint: KubeObject): Endpoint | undefined {
  const { spec } = readSpec(modelEndpoint, endpoint);
  const backendName = stringAt(endpoint, 'status', 'routing', 'backendName');
  if (!spec || backendName === undefined) return undefined;
  const parsed = parseTarget(spec.url);
  const target = typeof parsed === 'string' ? undefined : parsed;
  const port = numberAt(endpoint, 'status', 'routing', 'port') ?? target?.port;
  if (port === undefined) return undefined;
  const { name = '', generation, labels } = endpoint.metadata;
  const isReplica = stringAt(labels, label.replicaIndex) !== undefined;
  return {
    name,
    generation,
    weight: spec.weight ?? 1,
    routeWeight: 0,
    backendName,
    port,
    rewritePath: spec.rewritePath,
    hostname: isReplica ? undefined : stringAt(endpoint, 'status', 'routing', 'hostname'),
    target,
    deployment: isReplica ? stringAt(labels, label.deployment) : undefined,
    cluster: stringAt(labels, label.cluster),
  };
}

/**
 * The endpoints that a service's entries select, in entry and name order, with their route weights. `matches` holds
 * the ModelEndpoints that match each entry. One that matches several entries belongs to the first.
 */
export function selectEndpoints(
  entries: readonly ServiceEntry[],
  matches: readonly (readonly KubeObject[])[],
): Selection {
  const unusable: string[] = [];
  const taken = new Set<string | undefined>();
  const selected = entries.map(({ weight }, position) => {
    const objects = (matches[position] ?? []).filter(
      (object) => !isTerminating(object) && !taken.has(object.metadata.name),
    );
    for (const { metadata } of objects) taken.add(metadata.name);
    const endpoints = objects.flatMap((object) => {
      const endpoint = toEndpoint(object);
      if (!endpoint) unusable.push(object.metadata.name ?? '');
      return endpoint ?? [];
    });
    return { weight, endpoints };
  });

  const routeWeightOf = routeWeights(
    selected.map(({ weight, endpoints }) => ({
      weight,
      endpoints: endpoints.filter((endpoint) => endpoint.weight > 0),
    })),
  );
  const endpoints = selected
    .flatMap((entry) => entry.endpoints)
    .map((endpoint) => ({ ...endpoint, routeWeight: routeWeightOf.get(endpoint) ?? 0 }));
  return { endpoints, unusable };
}
