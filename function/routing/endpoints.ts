/** Turns the ModelEndpoints that a ModelService selects into what its route needs to know about them. */
import { label } from '../api/labels.ts';
import { modelEndpoint, type ModelEndpointSpec } from '../api/model-endpoint.ts';
import type { ServiceEntry } from '../api/model-service.ts';
import { readSpec } from '../composition/handler.ts';
import { isTerminating, type KubeObject } from '../kube/object.ts';
import { numberAt, stringAt } from '../util/fields.ts';
import type { Target } from './backend.ts';
import { consistentWeights } from './canary-share.ts';
import { type Rewrite, rewriteOf, targetOf, unsupportedFields } from './destination.ts';
import { routeWeights } from './route-weights.ts';

/** An endpoint that a route can send traffic to. */
export interface Endpoint extends Rewrite {
  name: string;
  /** The name of the entry that selects it. */
  entry?: string;
  /** It would take traffic if no lower tier did. */
  standby?: boolean;
  generation?: number;
  /** Its own spec.weight. */
  weight: number;
  canaryShare?: number;
  /** Its traffic weight relative to all of the service's endpoints, with its entry's weight taken into account. */
  routeWeight: number;
  /** The Service that leads to it. */
  backendName: string;
  port: number;
  /** The Host header that it needs, since one server outside the fleet may answer for many names. */
  hostname?: string;
  /** Where its address points, if that is valid. */
  target?: Target;
  /** For a replica's endpoint, the ModelDeployment that it belongs to. */
  deployment?: string;
  cluster?: string;
}

export interface Selection {
  endpoints: Endpoint[];
  /** The names of the ModelEndpoints that were selected, but have no backend yet. */
  unusable: string[];
  /** The names of those that were selected, but need an AI gateway. */
  unsupported: string[];
  /** The entries that take the traffic, if some entry of a lower tier has no usable endpoint. */
  fallback: ServiceEntry[];
}

function toEndpoint(endpoint: KubeObject, spec: ModelEndpointSpec | undefined): Endpoint | undefined {
  const backendName = stringAt(endpoint, 'status', 'routing', 'backendName');
  if (!spec || backendName === undefined) return undefined;
  const parsed = targetOf(spec);
  const target = 'reason' in parsed ? undefined : parsed;
  const port = numberAt(endpoint, 'status', 'routing', 'port') ?? target?.port;
  if (port === undefined) return undefined;
  const { name = '', generation, labels } = endpoint.metadata;
  const isReplica = stringAt(labels, label.replicaIndex) !== undefined;
  return {
    name,
    generation,
    weight: spec.weight ?? 1,
    canaryShare: spec.canaryShare,
    routeWeight: 0,
    backendName,
    port,
    ...rewriteOf(spec),
    hostname: isReplica ? undefined : stringAt(endpoint, 'status', 'routing', 'hostname'),
    target,
    deployment: isReplica ? stringAt(labels, label.deployment) : undefined,
    cluster: stringAt(labels, label.cluster),
  };
}

export function tierOf({ priority = 0 }: ServiceEntry): number {
  return priority;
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
  const unsupported: string[] = [];
  const taken = new Set<string | undefined>();
  const selected = entries.map((entry, position) => {
    const objects = (matches[position] ?? []).filter(
      (object) => !isTerminating(object) && !taken.has(object.metadata.name),
    );
    for (const { metadata } of objects) taken.add(metadata.name);
    const endpoints = objects.flatMap((object) => {
      const { spec } = readSpec(modelEndpoint, object);
      const isUnsupported = spec !== undefined && unsupportedFields(spec).length > 0;
      const endpoint = isUnsupported ? undefined : toEndpoint(object, spec);
      if (!endpoint) (isUnsupported ? unsupported : unusable).push(object.metadata.name ?? '');
      return endpoint ?? [];
    });
    return { entry, endpoints, usable: endpoints.filter(({ weight }) => weight > 0) };
  });

  const filled = selected.filter(({ usable }) => usable.length > 0);
  const tier = Math.min(...filled.map(({ entry }) => tierOf(entry)));
  const active = filled.filter(({ entry }) => tierOf(entry) === tier);
  const weighted = routeWeights(
    active.map(({ entry, usable }) => ({ weight: entry.weight, endpoints: consistentWeights(usable) })),
  );
  const routeWeightOf = new Map([...weighted].map(([{ endpoint }, weight]) => [endpoint, weight]));
  const endpoints = selected.flatMap(({ entry, endpoints }) =>
    endpoints.map((endpoint) => ({
      ...endpoint,
      entry: entry.name,
      standby: (endpoint.weight > 0 && tierOf(entry) > tier) || undefined,
      routeWeight: routeWeightOf.get(endpoint) ?? 0,
    })),
  );
  const fallback = entries.some((entry) => tierOf(entry) < tier) ? active.map(({ entry }) => entry) : [];
  return { endpoints, unusable, unsupported, fallback };
}
