/** The Service and EndpointSlice through which routes reach one ModelEndpoint's URL. */
import type { Call, Composed } from '../composition/contract.ts';
import { fitName, isValid, serviceName } from '../kube/names.ts';
import { isTerminating, type KubeObject } from '../kube/object.ts';
import { sameJson } from '../util/digest.ts';
import { at, type Fields, listAt, numberAt, stringAt, withoutUndefined } from '../util/fields.ts';
import type { Identity } from '../workloads/replica.ts';
import { backendService, backendSlice, type Target } from './backend.ts';

const serviceKey = 'service';
const sliceKey = 'endpointslice';

function service(name: string, namespace: string, target: Target): KubeObject {
  // Crossplane derives the Service's name from the composite's. A composite's name may hold dots, which a
  // Service's may not, and in that case we choose the name.
  return backendService(
    isValid(name, serviceName) ? { namespace } : { name: fitName(name, serviceName), namespace },
    target,
  );
}

/** A slice's address type is immutable, so a URL of another type needs a slice under another key. */
function keyOfSlice(observed: Call['observed'], { addressType }: Target): string {
  const typedKey = `${sliceKey}-${addressType.toLowerCase()}`;
  const plainType = at(observed.get(sliceKey), 'addressType') ?? addressType;
  return observed.has(typedKey) || plainType !== addressType ? typedKey : sliceKey;
}

function pointsAt(observed: KubeObject | undefined, { address, port }: Target): boolean {
  if (!observed || isTerminating(observed)) return false;
  const ports = [...listAt(observed, 'ports'), ...listAt(observed, 'spec', 'ports')];
  return (
    ports.every((entry) => numberAt(entry, 'port') === port) &&
    listAt(observed, 'endpoints').every((entry) => sameJson(at(entry, 'addresses'), [address]))
  );
}

function hostnameIn(resources: ReadonlyMap<string, Composed>): string | undefined {
  const slice = [...resources.values()].find(({ resource }) => at(resource, 'addressType') === 'FQDN');
  const [address] = listAt(listAt(slice?.resource, 'endpoints')[0], 'addresses');
  return stringAt(address);
}

/**
 * The resources for a target, each ready once it points there. The EndpointSlice needs the Service's name, which
 * Crossplane may generate, so it is left out, and `complete` is false, until the Service exists.
 */
export function endpointBackend(
  { name, namespace }: Identity,
  target: Target,
  observed: Call['observed'],
): { resources: Map<string, Composed>; complete: boolean } {
  const desired = new Map([[serviceKey, service(name, namespace, target)]]);
  const backendName = observed.get(serviceKey)?.metadata.name;
  if (backendName !== undefined)
    desired.set(keyOfSlice(observed, target), backendSlice(backendName, namespace, target));
  const resources = new Map(
    [...desired].map(([key, resource]) => [key, { resource, ready: pointsAt(observed.get(key), target) }]),
  );
  return { resources, complete: backendName !== undefined };
}

/**
 * The endpoint's `status.routing`, which ModelServices build their routes from. It stays published while the URL is
 * invalid or changing, so that those routes keep a backend that still works.
 */
export function publishedBackend(
  resources: ReadonlyMap<string, Composed>,
  observed: Call['observed'],
): Fields | undefined {
  const hasSlice = [...observed.keys()].some((key) => key.startsWith(sliceKey));
  const backendName = hasSlice ? observed.get(serviceKey)?.metadata.name : undefined;
  if (backendName === undefined) return undefined;
  const port = numberAt(listAt(resources.get(serviceKey)?.resource.spec, 'ports')[0], 'port');
  return withoutUndefined({ backendName, port, hostname: hostnameIn(resources) });
}
