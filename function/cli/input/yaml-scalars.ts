/** Types scalars and field names as kubectl does. */
import type { Scalar, Tags } from 'yaml';

const standardTag = 'tag:yaml.org,2002:';
const integerPattern = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const floatPattern = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const maxInt64 = 2n ** 63n - 1n;

/** An integer in Go's syntax that fits in 64 bits. */
function toInteger(text: string): bigint | undefined {
  const digits = text.replaceAll('_', '').replace(/^0b([-+])(?=[01]+$)/, '$10b');
  const [, sign, body] = integerPattern.exec(digits) ?? [];
  const literal = body?.replace(/^0(?=\d)/, '0o');
  // Reading a long BigInt takes quadratic time.
  if (literal === undefined || Number(literal) > 2 ** 64) return undefined;
  const magnitude = BigInt(literal);
  if (sign === '-') return magnitude <= maxInt64 + 1n ? -magnitude : undefined;
  return magnitude <= (sign ? maxInt64 : 2n * maxInt64 + 1n) ? magnitude : undefined;
}

function toFloat(text: string): number | undefined {
  // After a leading point, an underscore must be between digits. Elsewhere it is ignored.
  if (text.startsWith('.') && /\D_|_(?!\d)/.test(text)) return undefined;
  const digits = text.replaceAll('_', '');
  return floatPattern.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

function toNumberOrText(text: string): number | string {
  const number = toInteger(text) ?? toFloat(text);
  // Adding zero turns -0 into 0, which is what the API server stores.
  return number === undefined ? text : Number(number) + 0;
}

/**
 * Adapts the library's YAML 1.1 schema. kubectl has none of its dates, sets or ordered maps, and reads numbers in
 * Go's syntax: `0o10` is 8, but `1:30` and `e3` are text.
 */
export function kubectlTags(tags: Tags): Tags {
  const kept = ['map', 'seq', 'str', 'null', 'bool', 'binary'].map((name) => standardTag + name);
  const number = { default: true, test: /^[-+.\d]/, resolve: toNumberOrText };
  return [
    ...tags.filter((tag) => typeof tag === 'object' && kept.includes(tag.tag)),
    'floatNaN',
    ...['int', 'float'].map((name) => ({ ...number, tag: standardTag + name })),
  ];
}

/** Why kubectl would refuse a scalar whose tag the library only warns about. */
export function tagMismatch({ tag, value, source = '' }: Scalar): string | undefined {
  if (tag === undefined) return undefined;
  const name = tag.replace(standardTag, '!!');
  const fits = {
    '!!null': value === null,
    '!!bool': typeof value === 'boolean',
    '!!int': typeof value === 'number' && toInteger(source) !== undefined,
    '!!float': typeof value === 'number',
  }[name];
  return fits === false ? `this value is not a ${name}` : undefined;
}

/** A name is typed like a value and then printed, so an unquoted `on` is the field "true". Undefined if it can't be. */
export function fieldName({ value, source = '' }: Scalar): string | undefined {
  if (typeof value === 'string' || typeof value === 'boolean') return String(value);
  if (typeof value !== 'number') return undefined;
  const integer = toInteger(source);
  if (integer === undefined) return asGoFloat32(toFloat(source) ?? value);
  return integer <= maxInt64 ? String(integer) : undefined;
}

function asGoFloat32(value: number): string {
  const single = Math.fround(value);
  if (Number.isNaN(single)) return '.nan';
  if (!Number.isFinite(single)) return single > 0 ? '.inf' : '-.inf';
  if (Object.is(single, -0)) return '-0';
  let digits = 1;
  while (Math.fround(Number(single.toPrecision(digits))) !== single) digits++;
  const shortest = Number(single.toPrecision(digits));
  const isPlain = shortest === 0 || (Math.abs(shortest) >= 1e-4 && Math.abs(shortest) < 1e6);
  return isPlain ? String(shortest) : shortest.toExponential().replace(/(?<=e[-+])\d$/, '0$&');
}
