import { modelEndpoint } from '../api/model-endpoint.ts';
import { type Call, type Composed, ttl } from '../composition/contract.ts';
import { identityOf, readSpec, type Report } from '../composition/handler.ts';
import { holdAll } from '../composition/hold.ts';
import { type Finding, trueUnless } from '../conditions/finding.ts';
import { parseTarget } from '../routing/backend.ts';
import { endpointBackend, publishedBackend } from '../routing/endpoint-backend.ts';

function report(call: Call, resources: ReadonlyMap<string, Composed>, problem: Finding | undefined): Report {
  const routing = publishedBackend(resources, call.observed);
  return {
    resources,
    ready: !problem,
    status: routing ? { routing } : {},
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

  const { resources, complete } = endpointBackend(identityOf(call.composite), target, call.observed);
  if (!complete) {
    // An EndpointSlice that outlived its Service is kept until the new Service has a name for it to refer to.
    for (const [key, kept] of holdAll(call))
      if (!resources.has(key)) resources.set(key, { ...kept, ready: false });
  }
  const configured = complete && [...resources.values()].every(({ ready }) => ready);
  const waiting: Finding = {
    reason: 'WaitingForBackend',
    message: 'Its Service and EndpointSlice do not match spec.url yet',
  };
  return report(call, resources, configured ? undefined : waiting);
}
