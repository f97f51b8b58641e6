import {
  Capability,
  type Requirements,
  type Resources,
  type ResourceSelector,
  type RunFunctionRequest,
} from '@crossplane-org/function-sdk-typescript';
import { z } from 'zod';
import type { Lookups, Selector } from '../composition/contract.ts';
import { type KubeObject, matchesLabels, toKubeObject } from '../kube/object.ts';
import { sortBy } from '../util/collections.ts';
import { canonicalJson } from '../util/digest.ts';
import { at, type Fields } from '../util/fields.ts';

/**
 * Crossplane fails a reconcile whose requirements still change after six calls. The longest chain is a deployment's: its
 * clusters, their reports and its services, the clusters that it selects, and the replicas on those.
 */
const maxRounds = 4;

/** Crossplane keeps only the context of a response that asks for more resources, so our progress is stored there. */
const contextKey = 'serving.fn.crossplane.io/requirements';

const scope = { apiVersion: z.string(), kind: z.string(), namespace: z.string().optional() };
const progressSchema = z.object({
  rounds: z.int().min(1),
  selectors: z.array(
    z.union([
      z.object({ ...scope, name: z.string() }),
      z.object({ ...scope, labels: z.record(z.string(), z.string()) }),
    ]),
  ),
});

/** Copies only the fields that affect the selection, so that equal selectors have equal keys. */
function normalize(selector: Selector): Selector {
  const { apiVersion, kind, namespace } = selector;
  return {
    apiVersion,
    kind,
    ...(namespace ? { namespace } : {}),
    ...('name' in selector ? { name: selector.name } : { labels: { ...selector.labels } }),
  };
}

function toMessage(selector: Selector): ResourceSelector {
  if ('name' in selector) {
    const { name, ...typeAndNamespace } = selector;
    return { ...typeAndNamespace, matchName: name };
  }
  // Empty labels are still sent: some versions of Crossplane refuse a selector with no match.
  const { labels, ...typeAndNamespace } = selector;
  return { ...typeAndNamespace, matchLabels: { labels } };
}

function selects(selector: Selector, { metadata }: KubeObject): boolean {
  if (selector.namespace !== undefined && metadata.namespace !== selector.namespace) return false;
  return 'name' in selector
    ? metadata.name === selector.name
    : matchesLabels(metadata.labels, selector.labels);
}

/**
 * Looks up other resources through Crossplane's requirements. A requirement's key is its selector, so the answer to
 * another selector is never mistaken for it. Requirements are only added within a reconcile, never removed, so they
 * stop changing as Crossplane demands.
 */
export class RequiredResources implements Lookups {
  readonly #request: RunFunctionRequest;
  readonly #completedRounds: number;
  readonly #asked: Map<string, Selector>;
  readonly #found = new Map<string, readonly KubeObject[] | undefined>();
  #hasNewSelector = false;

  constructor(request: RunFunctionRequest) {
    const fromContext = at(request.context, contextKey);
    const progress = fromContext === undefined ? undefined : progressSchema.safeParse(fromContext).data;
    this.#request = request;
    this.#completedRounds = progress?.rounds ?? 0;
    this.#asked = new Map(
      progress?.selectors.map(normalize).map((selector) => [canonicalJson(selector), selector]),
    );
  }

  find(wanted: Selector): readonly KubeObject[] | undefined {
    const selector = normalize(wanted);
    const key = canonicalJson(selector);
    if (!this.#asked.has(key)) {
      if (this.#completedRounds >= maxRounds) return undefined;
      this.#asked.set(key, selector);
      this.#hasNewSelector = true;
    }
    if (!this.#found.has(key)) this.#found.set(key, this.#read(key, selector));
    return this.#found.get(key);
  }

  /**
   * Whether Crossplane will call again if an answer changes. No capability says so. But Crossplane 2.4 sends what it
   * watches for a composite with its first call, and earlier versions send nothing before they are asked.
   */
  areWatched(): boolean {
    const { requiredResources } = this.#request;
    return (
      this.#completedRounds === 0 &&
      [...this.#asked.keys()].every((key) => Object.hasOwn(requiredResources, key))
    );
  }

  /** The answers so far, for a pass whose questions must not reach Crossplane. */
  answersOnly(): Lookups {
    return { find: (wanted) => this.#found.get(canonicalJson(normalize(wanted))) };
  }

  /** Everything asked for in this reconcile. Crossplane fetches only what the latest response names. */
  requirements(): Requirements | undefined {
    if (this.#asked.size === 0) return undefined;
    const resources = Object.fromEntries(this.#sorted().map(([key, selector]) => [key, toMessage(selector)]));
    // Crossplane 1.x knows only extra_resources, and 2.x before 2.2 can't be told apart from it. So both fields are
    // sent unless the capability is advertised.
    const isV2 = this.#request.meta?.capabilities.includes(Capability.CAPABILITY_REQUIRED_RESOURCES);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Crossplane 1.x knows only this field
    return { resources, extraResources: isV2 ? {} : resources, schemas: {} };
  }

  /** The context of earlier steps, with our progress for as long as another round is to come. */
  context(): Fields | undefined {
    const others = Object.entries<unknown>(this.#request.context ?? {}).filter(([key]) => key !== contextKey);
    if (!this.#needsAnotherRound()) return this.#request.context && Object.fromEntries(others);
    const progress = {
      rounds: this.#completedRounds + 1,
      selectors: this.#sorted().map(([, selector]) => selector),
    };
    return { ...Object.fromEntries(others), [contextKey]: progress };
  }

  #needsAnotherRound(): boolean {
    if (this.#completedRounds > 0) return this.#hasNewSelector;
    // The context holds no progress. If every answer is here anyway, the caller pre-filled them or drops the context
    // between calls, and no further round is needed.
    return [...this.#asked.keys()].some((key) => this.#answer(key) === undefined);
  }

  #sorted(): [string, Selector][] {
    return sortBy(this.#asked, ([key]) => [key]);
  }

  #answer(key: string): Resources | undefined {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Crossplane 1.x knows only this field
    const { requiredResources, extraResources } = this.#request;
    return [requiredResources, extraResources].find((answers) => Object.hasOwn(answers, key))?.[key];
  }

  #read(key: string, selector: Selector): KubeObject[] | undefined {
    // The answer is filtered again, because Crossplane 1.x ignores the namespace of a selector.
    const matches = this.#answer(key)
      ?.items.map(({ resource }) => toKubeObject(resource))
      .filter((object) => selects(selector, object));
    return matches && sortBy(matches, ({ metadata }) => [metadata.namespace ?? '', metadata.name ?? '']);
  }
}

/** A context that marks a call as not the first of its reconcile, for a simulator that leaves the first one out. */
export const contextOfLaterCall: Fields = { [contextKey]: { rounds: 1, selectors: [] } };
