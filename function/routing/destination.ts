/** Reads from a ModelEndpoint's spec where its requests go, and at which path they arrive. */
import type { ModelEndpointSpec } from '../api/model-endpoint.ts';
import type { Finding } from '../conditions/finding.ts';
import { parseTarget, type Target } from './backend.ts';

/** The part of a path that callers add to a service's URL, before the name of an operation such as `models`. */
export const apiRoot = 'v1/';

export interface Rewrite {
  /** What replaces the service's prefix. Without it the path is unchanged. */
  rewritePath?: string;
  /** What replaces that prefix together with `apiRoot`, if replacing the prefix alone can't give the right path. */
  apiPath?: string;
}

export function targetOf({ url, origin = '' }: ModelEndpointSpec): Target | Finding {
  const target = parseTarget(url ?? origin);
  const field = url === undefined ? 'spec.origin' : 'spec.url';
  if (typeof target === 'string') return { reason: 'InvalidURL', message: `${field} ${target}` };
  return url !== undefined || /^https?:\/\/[^/?#]+\/?$/i.test(origin)
    ? target
    : { reason: 'InvalidURL', message: 'spec.origin must have no path. Move it to spec.api.prefix' };
}

export function rewriteOf({ url, rewritePath, api }: ModelEndpointSpec): Rewrite {
  if (url !== undefined) return { rewritePath };
  const apiPath = withTrailingSlash(api?.prefix ?? `/${apiRoot}`);
  return apiPath.endsWith(`/${apiRoot}`)
    ? { rewritePath: apiPath.slice(0, -apiRoot.length) }
    : { rewritePath: '/', apiPath };
}

function withTrailingSlash(path: string): string {
  return path.endsWith('/') ? path : `${path}/`;
}

/** What takes the place of a service's prefix and `apiRoot`. Undefined if the path is left as it is. */
export function apiPathOf({ rewritePath, apiPath }: Rewrite): string | undefined {
  return apiPath ?? (rewritePath ? withTrailingSlash(rewritePath) + apiRoot : undefined);
}

/** Callers send `/v1` themselves, so a rewrite that ends in it is nearly always a mistake. It is still carried out. */
export function doubledApiRoot({ rewritePath }: ModelEndpointSpec): Finding | undefined {
  const arriving = apiPathOf({ rewritePath });
  if (!arriving?.endsWith(`/${apiRoot}${apiRoot}`)) return undefined;
  const fixed = arriving.slice(0, -2 * apiRoot.length);
  return {
    reason: 'PathDoubled',
    message: `A request for /${apiRoot}models arrives as ${arriving}models. To have it arrive as ${fixed}${apiRoot}models, set spec.rewritePath to ${fixed}`,
  };
}

/** The fields that ask for a request's body or credentials to be changed, which an HTTPRoute can't do. */
export function unsupportedFields({ model, credential, api }: ModelEndpointSpec): string[] {
  return [
    ...(model === undefined ? [] : ['spec.model']),
    ...(credential === undefined ? [] : ['spec.credential']),
    ...((api?.schema ?? 'OpenAI') === 'OpenAI' ? [] : ['spec.api.schema']),
  ];
}
