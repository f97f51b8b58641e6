import { modelEndpoint } from '../api/model-endpoint.ts';
import { type Call, type Composed, ttl } from '../composition/contract.ts';
import { identityOf, readSpec, type Report, withWarning } from '../composition/handler.ts';
import { holdAll } from '../composition/hold.ts';
import { type Finding, trueUnless } from '../conditions/finding.ts';
import { doubledApiRoot, targetOf, unsupportedFields } from '../routing/destination.ts';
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
  const unsupported = unsupportedFields(spec);
  if (unsupported.length > 0) {
    const message = `It takes no traffic, because only an AI gateway could apply ${unsupported.join(' and ')}. Remove what is not needed, or point it at such a gateway`;
    return report(call, holdAll(call), { reason: 'UnsupportedField', message });
  }
  const target = targetOf(spec);
  if ('reason' in target) return report(call, holdAll(call), target);

  const { resources, complete } = endpointBackend(identityOf(call.composite), target, call.observed);
  if (!complete) {
    // An EndpointSlice that outlived its Service is kept until the new Service has a name for it to refer to.
    for (const [key, kept] of holdAll(call))
      if (!resources.has(key)) resources.set(key, { ...kept, ready: false });
  }
  const configured = complete && [...resources.values()].every(({ ready }) => ready);
  const waiting: Finding = {
    reason: 'WaitingForBackend',
    message: 'Its Service and EndpointSlice do not match its address yet',
  };
  return configured
    ? withWarning(report(call, resources, undefined), 'RoutingReady', doubledApiRoot(spec))
    : report(call, resources, waiting);
}
