import { sameJson } from '../../util/digest.ts';
import { at, type Fields, fieldsAt, listAt, stringAt } from '../../util/fields.ts';
import { setConditions, statusOf, type StoredCondition } from '../conditions.ts';
import { describeRef, type Ref, refOf, type Store, type Stored } from '../store.ts';

export type GatewayState = 'ready' | 'pending' | 'missing';

export interface GatewaySettings {
  name: string;
  namespace: string;
  address: string;
  state: GatewayState;
  /** The reason with which every route is refused. */
  refusal?: string;
}

/** The kinds whose changes the Gateway controller acts on. */
export const routingKinds = new Set(['Gateway', 'HTTPRoute', 'InferencePool', 'Service']);

const group = 'gateway.networking.k8s.io';
const controllerName = 'example.com/gateway-controller';

interface Problem {
  reason: string;
  message: string;
}

function condition(type: string, observedGeneration: number, problem?: Problem): StoredCondition {
  return { type, status: statusOf(!problem), reason: type, ...problem, observedGeneration };
}

/** Makes the Gateway exist, or not, as its owner and its load balancer would. */
export function syncGateway(
  store: Store,
  { name, namespace, address, state }: GatewaySettings,
  now: number,
): void {
  const existing = store.get({ kind: 'Gateway', name, namespace });
  if (state === 'missing') {
    if (existing) store.remove(existing);
    return;
  }
  const listener = {
    name: 'http',
    protocol: 'HTTP',
    port: 80,
    allowedRoutes: { namespaces: { from: 'All' } },
  };
  const unassigned = {
    reason: 'AddressNotAssigned',
    message: 'No addresses have been assigned to the Gateway',
  };
  const conditions = [
    condition('Accepted', 1),
    condition('Programmed', 1, state === 'ready' ? undefined : unassigned),
  ];
  const listening = ['Accepted', 'Programmed', 'ResolvedRefs'].map((type) => condition(type, 1));
  const [listenerStatus] = listAt(existing, 'status', 'listeners');
  store.write({
    apiVersion: `${group}/v1`,
    kind: 'Gateway',
    metadata: { name, namespace },
    spec: { gatewayClassName: 'simulated', listeners: [listener] },
    status: {
      addresses:
        state === 'ready'
          ? [{ type: /^[\d.]+$|:/.test(address) ? 'IPAddress' : 'Hostname', value: address }]
          : undefined,
      conditions: setConditions(existing?.status, conditions, now),
      listeners: [{ name: listener.name, conditions: setConditions(listenerStatus, listening, now) }],
    },
  });
}

/** What a reference in a route or pool points at. */
export function target(reference: unknown, defaultKind: string, from: Stored): Ref {
  return {
    kind: stringAt(reference, 'kind') ?? defaultKind,
    name: stringAt(reference, 'name') ?? '',
    namespace: stringAt(reference, 'namespace') ?? from.metadata.namespace,
  };
}

function writeParents(
  store: Store,
  object: Stored,
  parentRefs: readonly Fields[],
  { refused, unresolved }: { refused?: Problem; unresolved?: Problem },
  now: number,
): void {
  if (parentRefs.length === 0 && object.status === undefined) return;
  const { generation } = object.metadata;
  const conditions = [
    condition('Accepted', generation, refused),
    condition('ResolvedRefs', generation, unresolved),
  ];
  const parents = parentRefs.map((parentRef) => {
    const before = listAt(object, 'status', 'parents').find((parent) =>
      sameJson(at(parent, 'parentRef'), parentRef),
    );
    return { parentRef, controllerName, conditions: setConditions(before, conditions, now) };
  });
  store.writeStatus(object, { parents });
}

function notFound(store: Store, refs: readonly Ref[], reason: string): Problem | undefined {
  const missing = refs.find((ref) => !store.get(ref));
  return missing && { reason, message: `${describeRef(missing)} not found` };
}

/** The version of each route that its Gateway last accepted, by uid. */
export type AcceptedRoutes = ReadonlyMap<string, Stored>;

/** Reports on each HTTPRoute whose Gateway exists, and on each InferencePool that such a route uses. */
export function syncRoutes(
  store: Store,
  before: AcceptedRoutes,
  refusal: string | undefined,
  now: number,
): AcceptedRoutes {
  const accepted = new Map<string, Stored>();
  const refused =
    refusal === undefined ? undefined : { reason: refusal, message: 'The Gateway refuses this route' };
  const parentsOfBackend = new Map<string, Fields[]>();
  for (const route of store.list('HTTPRoute')) {
    const parentRefs = listAt(route, 'spec', 'parentRefs')
      .filter((parent) => store.get(target(parent, 'Gateway', route)))
      .map((parent) => ({ group, kind: 'Gateway', ...fieldsAt(parent) }));
    const backends = listAt(route, 'spec', 'rules')
      .flatMap((rule) => listAt(rule, 'backendRefs'))
      .map((backend) => target(backend, 'Service', route));
    writeParents(
      store,
      route,
      parentRefs,
      { refused, unresolved: notFound(store, backends, 'BackendNotFound') },
      now,
    );
    const served = refused ? before.get(route.metadata.uid) : route;
    if (served && parentRefs.length > 0) accepted.set(route.metadata.uid, served);
    if (!refused) for (const backend of backends) parentsOfBackend.set(describeRef(backend), parentRefs);
  }
  for (const pool of store.list('InferencePool')) {
    const picker = target(at(pool, 'spec', 'endpointPickerRef'), 'Service', pool);
    const unresolved = notFound(store, [picker], 'InvalidExtensionRef');
    writeParents(store, pool, parentsOfBackend.get(describeRef(refOf(pool))) ?? [], { unresolved }, now);
  }
  return accepted;
}
