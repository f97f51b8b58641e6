/** Turns a declared device into the `device` variable that a DRA selector reads. */
import type { Device } from '../api/inference-class.ts';
import { sortBy } from '../util/collections.ts';
import { withDefault } from './engine/maps.ts';
import { parseQuantity } from './quantity.ts';
import { parseSemver } from './semver.ts';
import { fail } from './values.ts';

export type SelectableDevice = Partial<Pick<Device, 'driver' | 'attributes' | 'capacity'>>;

/** The `device` variable. It has a class of its own because a CEL type is registered by its constructor. */
export class DeviceValue extends Map<string, unknown> {}

/** Throws if any attribute or capacity is malformed, used or not, as Kubernetes does. */
export function toDeviceValue({
  driver = '',
  attributes = {},
  capacity = {},
}: SelectableDevice): DeviceValue {
  return new DeviceValue()
    .set('driver', driver)
    .set('attributes', byDomain(driver, attributes, readAttribute))
    .set('capacity', byDomain(driver, capacity, readCapacity));
}

function readAttribute(
  { int, bool, string, version }: NonNullable<Device['attributes']>[string],
  name: string,
): unknown {
  if (int !== undefined) return BigInt(int);
  if (version === undefined) return bool ?? string ?? fail(`attribute ${name} has no value`);
  return parseSemver(version) ?? fail(`attribute ${name}: "${version}" is not a semantic version`);
}

function readCapacity({ value }: { value: string }, name: string): unknown {
  return parseQuantity(value) ?? fail(`capacity ${name}: "${value}" is not a quantity`);
}

function byDomain<Field>(
  driver: string,
  fields: Record<string, Field>,
  read: (field: Field, name: string) => unknown,
): Map<string, Map<string, unknown>> {
  const domains = new Map<string, Map<string, unknown>>();
  // The fields are sorted, so that the result doesn't depend on their order and a qualified name wins over a bare
  // one.
  for (const [name, field] of sortBy(Object.entries(fields), ([key]) => [key.includes('/'), key])) {
    const slash = name.indexOf('/');
    const domain = slash < 0 ? driver : name.slice(0, slash);
    const inDomain = domains.get(domain) ?? new Map<string, unknown>();
    domains.set(domain, inDomain.set(name.slice(slash + 1), read(field, name)));
  }
  // As in Kubernetes, a domain that the device lacks reads as an empty map.
  return withDefault(domains, () => new Map<string, unknown>());
}
