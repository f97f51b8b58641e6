/**
 * Maps that compute their values when they are read. They rely on two things that the CEL library does not
 * document: it reads a map's values with `get`, and it recognizes a map by its constructor.
 */

/** A map that converts each value when it is first read, so that fields that no expression reads cost nothing. */
export class LazyMap extends Map<string, unknown> {
  readonly #convert: (value: unknown) => unknown;
  #converted: Map<string, unknown> | undefined;

  constructor(convert: (value: unknown) => unknown) {
    super();
    this.#convert = convert;
  }

  override get(key: string): unknown {
    const field = super.get(key);
    if (typeof field !== 'object') return this.#convert(field);
    this.#converted ??= new Map();
    if (!this.#converted.has(key)) this.#converted.set(key, this.#convert(field));
    return this.#converted.get(key);
  }
}
// Without this the library would not take it for a map. A plain object won't do, as it may have a key `constructor`.
LazyMap.prototype.constructor = Map;

/** Makes `map` give a default for a missing key, where CEL would otherwise fail. */
export function withDefault<Value>(map: Map<string, Value>, createDefault: () => Value): Map<string, Value> {
  const find = map.get.bind(map);
  return Object.assign(map, { get: (key: string) => find(key) ?? createDefault() });
}
