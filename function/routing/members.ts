import { label } from '../api/labels.ts';
import { modelEndpoint } from '../api/model-endpoint.ts';
import type { ServiceEntry } from '../api/model-service.ts';
import type { Lookups } from '../composition/contract.ts';
import { allAnswered, findLabelled, readSpec } from '../composition/handler.ts';
import { isTerminating, type KubeObject } from '../kube/object.ts';
import { numberAt, stringAt } from '../util/fields.ts';
import { parseTarget, type Target } from './backend.ts';
import { routeWeights } from './route-weights.ts';

/** An endpoint that a route can send traffic to. */
export interface Member {
  name: string;
  generation?: number;
  /** Its own spec.weight. */
  weight: number;
  /** Its weight among all the service's endpoints. */
  routeWeight: number;
  backendName: string;
  port: number;
  rewritePath?: string;
  /** The Host header that it needs, since one server outside the fleet may answer for many names. */
  hostname?: string;
  /** Where spec.url points, if that is valid. */
  target?: Target;
  deployment?: string;
  cluster?: string;
}

export interface Selection {
  members: Member[];
  /** The names of those that were selected but have no backend. */
  unusable: string[];
}

function toMember(endpoint: KubeObject): Member | undefined {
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

/** The endpoints that the entries select, in entry and name order. Undefined while a lookup is unanswered. */
export function selectMembers(
  lookups: Lookups,
  namespace: string,
  entries: readonly ServiceEntry[],
): Selection | undefined {
  const lists = entries.map(({ selector }) =>
    findLabelled(lookups, modelEndpoint, selector.matchLabels, namespace),
  );
  if (!allAnswered(lists)) return undefined;

  const unusable: string[] = [];
  const taken = new Set<string | undefined>();
  const selected = entries.map(({ weight }, position) => {
    const endpoints = (lists[position] ?? []).filter(
      (endpoint) => !isTerminating(endpoint) && !taken.has(endpoint.metadata.name),
    );
    for (const { metadata } of endpoints) taken.add(metadata.name);
    const members = endpoints.flatMap((endpoint) => {
      const member = toMember(endpoint);
      if (!member) unusable.push(endpoint.metadata.name ?? '');
      return member ?? [];
    });
    return { weight, members };
  });

  const weights = routeWeights(
    selected.map(({ weight, members }) => ({
      weight,
      endpoints: members.filter((member) => member.weight > 0),
    })),
  );
  const members = selected
    .flatMap((entry) => entry.members)
    .map((member) => ({ ...member, routeWeight: weights.get(member) ?? 0 }));
  return { members, unusable };
}
