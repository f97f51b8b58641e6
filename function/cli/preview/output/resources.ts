import { kinds, servedKind } from '../../../api/kinds.ts';
import type { KubeObject } from '../../../kube/object.ts';
import { sortBy } from '../../../util/collections.ts';
import { at } from '../../../util/fields.ts';

export interface Resource {
  object: KubeObject;
  composed: Resource[];
}

export function identityOf({ kind, metadata }: KubeObject): string {
  return [kind, metadata.namespace, metadata.name].join('/');
}

/** A cluster's refusal of a Secret can quote its data, so the messages of an Object that holds one are not shown. */
export function holdsSecret(object: unknown): boolean {
  return at(object, 'spec', 'forProvider', 'manifest', 'kind') === 'Secret';
}

/** In the order in which the kinds build on each other, then by namespace and name. */
export function inReadingOrder(objects: Iterable<KubeObject>): KubeObject[] {
  return sortBy(objects, (object) => [
    kinds.findIndex(({ kind }) => kind === object.kind),
    identityOf(object),
  ]);
}

/** The composites that nothing composed, each with all that descends from it. */
export function toForest(
  composites: readonly KubeObject[],
  composedBy: (composite: KubeObject) => Iterable<KubeObject>,
): Resource[] {
  const owned = new Set(composites.flatMap((composite) => Array.from(composedBy(composite), identityOf)));
  const grow = (object: KubeObject): Resource => {
    const children = servedKind(object) ? [...composedBy(object)] : [];
    const others = children.filter((child) => !servedKind(child));
    return { object, composed: [...inReadingOrder(children.filter(servedKind)), ...others].map(grow) };
  };
  return inReadingOrder(composites.filter((composite) => !owned.has(identityOf(composite)))).map(grow);
}
