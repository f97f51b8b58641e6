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

/** Crossplane fails a reconcile whose requirements still change after six calls. */
const maxRounds = 3;

/** Context is all that Crossplane keeps of a response that asks for more. */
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

/** A copy with only what selects, so that equal selectors have equal keys. */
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
    const { name, ...rest } = selector;
    return { ...rest, matchName: name };
  }
  // Empty labels are still sent: some versions of Crossplane refuse a selector with no match.
  const { labels, ...rest } = selector;
  return { ...rest, matchLabels: { labels } };
}

function selects(selector: Selector, { metadata }: KubeObject): boolean {
  if (selector.namespace !== undefined && metadata.namespace !== selector.namespace) return false;
  return 'name' in selector
    ? metadata.name === selector.name
    : matchesLabels(metadata.labels, selector.labels);
}

/**
 * The lookups of one call. A requirement's key is its selector, so an answer left from another selector is
 * never mistaken for this one's. Requirements only grow within a reconcile, which makes them settle.
 */
export class RequiredResources implements Lookups {
  readonly #request: RunFunctionRequest;
  readonly #earlierRounds: number;
  readonly #asked: Map<string, Selector>;
  readonly #found = new Map<string, readonly KubeObject[] | undefined>();
  #grew = false;

  constructor(request: RunFunctionRequest) {
    const carried = at(request.context, contextKey);
    const progress = carried === undefined ? undefined : progressSchema.safeParse(carried).data;
    this.#request = request;
    this.#earlierRounds = progress?.rounds ?? 0;
    this.#asked = new Map(
      progress?.selectors.map(normalize).map((selector) => [canonicalJson(selector), selector]),
    );
  }

  find(wanted: Selector): readonly KubeObject[] | undefined {
    const selector = normalize(wanted);
    const key = canonicalJson(selector);
    if (!this.#asked.has(key)) {
      if (this.#earlierRounds >= maxRounds) return undefined;
      this.#asked.set(key, selector);
      this.#grew = true;
    }
    if (!this.#found.has(key)) this.#found.set(key, this.#read(key, selector));
    return this.#found.get(key);
  }

  /** Everything asked for in this reconcile. Crossplane fetches only what the latest response names. */
  requirements(): Requirements | undefined {
    if (this.#asked.size === 0) return undefined;
    const resources = Object.fromEntries(this.#sorted().map(([key, selector]) => [key, toMessage(selector)]));
    // 1.x knows only extra_resources, and 2.x before 2.2 advertises nothing that would tell it apart.
    const isV2 = this.#request.meta?.capabilities.includes(Capability.CAPABILITY_REQUIRED_RESOURCES);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- the only spelling that 1.x knows
    return { resources, extraResources: isV2 ? {} : resources, schemas: {} };
  }

  /** The context of earlier steps, with our progress for as long as another round is to come. */
  context(): Fields | undefined {
    const others = Object.entries<unknown>(this.#request.context ?? {}).filter(([key]) => key !== contextKey);
    if (!this.#needsAnotherRound()) return this.#request.context && Object.fromEntries(others);
    const progress = {
      rounds: this.#earlierRounds + 1,
      selectors: this.#sorted().map(([, selector]) => selector),
    };
    return { ...Object.fromEntries(others), [contextKey]: progress };
  }

  #needsAnotherRound(): boolean {
    if (this.#earlierRounds > 0) return this.#grew;
    // With nothing carried, a full set of answers was pre-filled or comes from a caller that drops context.
    return [...this.#asked.keys()].some((key) => this.#answer(key) === undefined);
  }

  #sorted(): [string, Selector][] {
    return sortBy(this.#asked, ([key]) => [key]);
  }

  #answer(key: string): Resources | undefined {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- the only spelling that 1.x knows
    const { requiredResources, extraResources } = this.#request;
    return [requiredResources, extraResources].find((answers) => Object.hasOwn(answers, key))?.[key];
  }

  #read(key: string, selector: Selector): KubeObject[] | undefined {
    // Filtered again because 1.x ignores the namespace.
    const matches = this.#answer(key)
      ?.items.map(({ resource }) => toKubeObject(resource))
      .filter((object) => selects(selector, object));
    return matches && sortBy(matches, ({ metadata }) => [metadata.namespace ?? '', metadata.name ?? '']);
  }
}
