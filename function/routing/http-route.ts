import type { GatewayReference } from '../api/gateway-reference.ts';
import type { KubeObject, ObjectMeta } from '../kube/object.ts';
import type { Fields } from '../util/fields.ts';

export const gatewayApiVersion = 'gateway.networking.k8s.io/v1';

/** The most backends that Gateway API allows in one rule. */
export const maxBackends = 16;

/** The `filters` of a rule or backend that replace the matched prefix and the Host header, where given. */
export function rewriteFilters(prefix: string | undefined, hostname?: string): Fields {
  if (!prefix && !hostname) return {};
  const path = prefix && { type: 'ReplacePrefixMatch', replacePrefixMatch: prefix };
  return {
    filters: [{ type: 'URLRewrite', urlRewrite: { ...(hostname && { hostname }), ...(path && { path }) } }],
  };
}

/** A streamed answer can outlast any timeout, and `0s` turns the timeout off. */
export const noTimeout = '0s';

/** A rule for everything under a path prefix. */
export function prefixRule(prefix: string, rule: Fields): Fields {
  return { matches: [{ path: { type: 'PathPrefix', value: prefix } }], ...rule };
}

export function httpRoute(metadata: ObjectMeta, spec: Fields): KubeObject {
  return { apiVersion: gatewayApiVersion, kind: 'HTTPRoute', metadata, spec };
}

/** A route on a workload cluster, which hands requests to engines without the prefix. */
export function engineRoute(
  metadata: ObjectMeta,
  gateway: GatewayReference,
  prefix: string,
  backendRefs: readonly Fields[],
): KubeObject {
  const rule = prefixRule(prefix, { ...rewriteFilters('/'), backendRefs, timeouts: { request: noTimeout } });
  return httpRoute(metadata, { parentRefs: [gateway], rules: [rule] });
}
