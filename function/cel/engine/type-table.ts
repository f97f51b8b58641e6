/** Bounds the memory that the CEL library's table of types can take. */
import { perObject } from '../../util/memo.ts';
import type { Registry } from './tree.ts';

/**
 * The library keeps every type that it has made for the life of the process, and `cel.bind` can double a
 * type's size at each level.
 */
export const MAX_TYPE_CONTAINERS = 4;

export const isTooNested = (name: string): boolean => name.split('<').length - 1 > MAX_TYPE_CONTAINERS;

const tooNested = `${'list<'.repeat(MAX_TYPE_CONTAINERS + 1)}dyn${'>'.repeat(MAX_TYPE_CONTAINERS + 1)}`;

/**
 * Makes the registry return one placeholder for every type that is nested too deeply. The expression is about to
 * be refused anyway, and the library would otherwise keep each such type, which outnumber the allowed ones.
 */
export const limitTypes = perObject((registry: Registry): void => {
  const getType = registry.getType.bind(registry);
  registry.getType = (name) => getType(isTooNested(name) ? tooNested : name);
  registry.getListType = (item) => registry.getType(`list<${item.name}>`);
  registry.getOptionalType = (value) => registry.getType(`optional<${value.name}>`);
  registry.getMapType = (key, value) => registry.getType(`map<${key.name}, ${value.name}>`);
});
