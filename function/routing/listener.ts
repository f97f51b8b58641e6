/** Works out which of the Gateway's listeners callers use, and so the URL of a service. */
import type { RoutingInput } from '../api/routing-input.ts';
import type { KubeObject } from '../kube/object.ts';
import { addressOf } from '../readiness/kinds/gateway.ts';
import { at, listAt, numberAt, stringAt } from '../util/fields.ts';
import type { Identity } from '../workloads/replica.ts';
import { originOf } from './backend.ts';

/** Traefik's chart listens here, and publishes it as port 80. Services that name no listener have always had that URL. */
const traefikWebPort = 8000;

function listenersOf(gateway: KubeObject, name: string | undefined): readonly unknown[] {
  return listAt(gateway.spec, 'listeners').filter(
    (each) => name === undefined || stringAt(each, 'name') === name,
  );
}

export function canAttach(gateway: KubeObject, listener: string | undefined): boolean {
  return listener === undefined || listenersOf(gateway, listener).length > 0;
}

/** Whether a listener's host name, which may be a wildcard or absent, takes requests for this host. */
function covers(pattern: string | undefined, host: string): boolean {
  return (
    pattern === undefined || pattern === host || (pattern.startsWith('*.') && host.endsWith(pattern.slice(1)))
  );
}

/** A host for which both the listener and the route answer. There is none if each has only wildcards. */
function hostOn(listener: unknown, { hostnames }: RoutingInput, address: string): string | undefined {
  const own = stringAt(listener, 'hostname');
  if (own === undefined && !hostnames) return address;
  return [...(hostnames ?? []), ...(own === undefined ? [] : [own])].find(
    (host) =>
      !host.startsWith('*') && covers(own, host) && (hostnames?.some((each) => covers(each, host)) ?? true),
  );
}

/** The URL at which callers reach the service. Undefined until the Gateway has an address, or if no one host is known. */
export function serviceAddress(
  { name, namespace }: Identity,
  input: RoutingInput,
  gateway: KubeObject | undefined,
): string | undefined {
  const address = addressOf(gateway);
  if (!gateway || address === undefined) return undefined;
  // Only a hand-written Gateway has no listeners.
  const listeners = at(gateway.spec, 'listeners')
    ? listenersOf(gateway, input.listener)
    : [{ protocol: 'HTTP' }];
  const [url] = ['HTTP', 'HTTPS'].flatMap((protocol) =>
    listeners
      .filter((listener) => stringAt(listener, 'protocol') === protocol)
      .flatMap((listener) => {
        const host = hostOn(listener, input, address);
        if (host === undefined) return [];
        const own = numberAt(listener, 'port');
        const port = input.port ?? (input.listener === undefined && own === traefikWebPort ? undefined : own);
        return originOf(host, protocol === 'HTTPS', port);
      }),
  );
  return url && `${url}/${namespace}/${name}`;
}
