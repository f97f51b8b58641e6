import { modelEndpoint } from '../api/model-endpoint.ts';
import { type Call, type Composed, ttl } from '../composition/contract.ts';
import { identityOf, readSpec, type Report } from '../composition/handler.ts';
import { holdAll } from '../composition/hold.ts';
import { type Finding, trueUnless } from '../conditions/finding.ts';
import { fitName, isValid, serviceName } from '../kube/names.ts';
import { isTerminating, type KubeObject } from '../kube/object.ts';
import { backendService, backendSlice, parseTarget, type Target } from '../routing/backend.ts';
import { sameJson } from '../util/digest.ts';
import { at, listAt, numberAt, stringAt, withoutUndefined } from '../util/fields.ts';

const serviceKey = 'service';
const sliceKey = 'endpointslice';

function service(name: string, namespace: string, target: Target): KubeObject {
  // Crossplane derives a name from the composite's, which a Service may not accept: it can hold dots.
  return backendService(
    isValid(name, serviceName) ? { namespace } : { name: fitName(name, serviceName), namespace },
    target,
  );
}

/** A slice's address type is immutable, so a URL of another type needs a slice under another key. */
function keyOfSlice({ observed }: Call, { addressType }: Target): string {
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

function report(call: Call, resources: ReadonlyMap<string, Composed>, problem: Finding | undefined): Report {
  // The backend stays published through a bad or changed URL, so that routes keep what still works.
  const hasSlice = [...call.observed.keys()].some((key) => key.startsWith(sliceKey));
  const backendName = hasSlice ? call.observed.get(serviceKey)?.metadata.name : undefined;
  const port = numberAt(listAt(resources.get(serviceKey)?.resource.spec, 'ports')[0], 'port');
  const routing = withoutUndefined({ backendName, port, hostname: hostnameIn(resources) });
  return {
    resources,
    ready: !problem,
    status: backendName === undefined ? {} : { routing },
    conditions: [trueUnless('RoutingReady', problem, 'BackendConfigured')],
    ttlSeconds: problem?.reason === 'WaitingForBackend' ? ttl.moving : ttl.settled,
  };
}

/** Turns a URL into a Service that routes can refer to. */
export function composeEndpoint(call: Call): Report {
  const { spec, invalid } = readSpec(modelEndpoint, call.composite);
  if (invalid) return report(call, holdAll(call), invalid);
  const target = parseTarget(spec.url);
  if (typeof target === 'string') {
    return report(call, holdAll(call), { reason: 'InvalidURL', message: `spec.url ${target}` });
  }

  const { name, namespace } = identityOf(call.composite);
  const desired = new Map([[serviceKey, service(name, namespace, target)]]);
  const backendName = call.observed.get(serviceKey)?.metadata.name;
  if (backendName !== undefined)
    desired.set(keyOfSlice(call, target), backendSlice(backendName, namespace, target));

  const resources = new Map(
    [...desired].map(([key, resource]) => [
      key,
      { resource, ready: pointsAt(call.observed.get(key), target) },
    ]),
  );
  if (backendName === undefined) {
    for (const [key, kept] of holdAll(call))
      if (!resources.has(key)) resources.set(key, { ...kept, ready: false });
  }
  const configured = backendName !== undefined && [...resources.values()].every(({ ready }) => ready);
  const waiting: Finding = {
    reason: 'WaitingForBackend',
    message: 'Its Service and EndpointSlice do not match spec.url yet',
  };
  return report(call, resources, configured ? undefined : waiting);
}
