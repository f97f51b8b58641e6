import {
  Capability,
  Ready,
  type Resource,
  type Resources,
  type ResourceSelector,
  type RunFunctionRequest,
  type RunFunctionResponse,
  Severity,
} from '@crossplane-org/function-sdk-typescript';
import { groupOf, type KubeObject, matchesLabels } from '../../kube/object.ts';
import { sameJson } from '../../util/digest.ts';
import { namespaceFor } from '../admission.ts';
import type { Stored } from '../store.ts';
import type { Reader } from './read-cache.ts';

/** A composition function. `now` is in milliseconds since the epoch. */
export type Run = (request: RunFunctionRequest, now: number) => RunFunctionResponse;

export interface Exchange {
  request: RunFunctionRequest;
  response: RunFunctionResponse;
}

type Selectors = Record<string, ResourceSelector>;

const maxCalls = 6;

const capabilities = [
  Capability.CAPABILITY_CAPABILITIES,
  Capability.CAPABILITY_REQUIRED_RESOURCES,
  Capability.CAPABILITY_CONDITIONS,
];

function toResource(resource: KubeObject): Resource {
  return { resource, connectionDetails: {}, ready: Ready.READY_UNSPECIFIED };
}

function select(store: Reader, selector: ResourceSelector): Stored[] {
  const { kind, matchName, matchLabels } = selector;
  const namespace = selector.namespace && namespaceFor(kind, selector.namespace);
  if (matchName !== undefined) {
    const named = store.get({ kind, name: matchName, namespace: namespace === '' ? undefined : namespace });
    return named ? [named] : [];
  }
  return store
    .list(kind)
    .filter(({ metadata }) => !namespace || metadata.namespace === namespace)
    .filter(({ metadata }) => matchesLabels(metadata.labels, matchLabels?.labels ?? {}));
}

function fetchAll(store: Reader, selectors: Selectors): Record<string, Resources> {
  return Object.fromEntries(
    Object.entries(selectors).map(([key, selector]) => {
      const group = groupOf(selector.apiVersion);
      const found = select(store, selector).filter(({ apiVersion }) => groupOf(apiVersion) === group);
      return [key, { items: found.map(toResource) }];
    }),
  );
}

/**
 * Calls the function until its requirements stop changing, and returns the final call. Throws if they never do.
 * What the response `lastReconcile` asked for is sent with the first call, which saves calls and changes no result.
 */
export function runToCompletion(
  call: (request: RunFunctionRequest) => RunFunctionResponse,
  store: Reader,
  composite: Stored,
  observed: ReadonlyMap<string, Stored>,
  lastReconcile?: RunFunctionResponse,
): Exchange {
  const resources = Object.fromEntries(Array.from(observed, ([key, object]) => [key, toResource(object)]));
  let previous: RunFunctionResponse | undefined;
  for (let calls = 0; calls < maxCalls; calls++) {
    const asked = selectorsOf(previous ?? lastReconcile);
    const request: RunFunctionRequest = {
      meta: { tag: composite.metadata.uid, capabilities },
      observed: { composite: toResource(composite), resources },
      desired: { composite: undefined, resources: {} },
      context: previous?.context,
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- Crossplane 2 answers both spellings.
      extraResources: fetchAll(store, asked.extra),
      requiredResources: fetchAll(store, asked.required),
      requiredSchemas: {},
      credentials: {},
    };
    const response = call(request);
    const fatal = response.results.some(({ severity }) => severity === Severity.SEVERITY_FATAL);
    const wasPrefetched =
      !previous &&
      lastReconcile &&
      Object.keys(selectorsOf(response).required).every((key) => key in asked.required);
    if (fatal || wasPrefetched || sameJson(selectorsOf(response), asked)) return { request, response };
    previous = response;
  }
  throw new Error(`requirements didn't stabilize after ${maxCalls} calls`);
}

function selectorsOf(response: RunFunctionResponse | undefined): { required: Selectors; extra: Selectors } {
  const requirements = response?.requirements;
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Crossplane 2 answers both spellings.
  return { required: requirements?.resources ?? {}, extra: requirements?.extraResources ?? {} };
}
