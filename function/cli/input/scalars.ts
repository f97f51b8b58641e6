/** Scalars and field names as kubectl types them. Each function throws what kubectl would refuse. */
import type { Scalar } from 'yaml';

type Typed = null | boolean | bigint | number | string;

const words = new Map<string, Typed>(
  (
    [
      [null, ['', '~', 'null', 'Null', 'NULL']],
      [true, ['y', 'Y', 'yes', 'Yes', 'YES', 'true', 'True', 'TRUE', 'on', 'On', 'ON']],
      [false, ['n', 'N', 'no', 'No', 'NO', 'false', 'False', 'FALSE', 'off', 'Off', 'OFF']],
      [Infinity, ['.inf', '.Inf', '.INF', '+.inf', '+.Inf', '+.INF']],
      [-Infinity, ['-.inf', '-.Inf', '-.INF']],
      [NaN, ['.nan', '.NaN', '.NAN']],
    ] as const
  ).flatMap(([value, spellings]) => spellings.map((spelling) => [spelling, value] as const)),
);

const integerPattern = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const floatPattern = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const maxInt64 = 2n ** 63n - 1n;

/** One that fits in 64 bits. */
function toInteger(digits: string): bigint | undefined {
  const [, sign, body] = integerPattern.exec(digits.replace(/^0b([-+])(?=[01]+$)/, '$10b')) ?? [];
  if (body === undefined) return undefined;
  const literal = body.replace(/^0(?=\d)/, '0o');
  // Reading a long BigInt takes quadratic time.
  if (Number(literal) > 2 ** 64) return undefined;
  const magnitude = BigInt(literal);
  if (sign === '-') return magnitude <= maxInt64 + 1n ? -magnitude : undefined;
  return magnitude <= (sign ? maxInt64 : 2n * maxInt64 + 1n) ? magnitude : undefined;
}

/** YAML 1.1 (`yes` is true and `010` is 8), except that dates and base 60 are text, and `0o10` and `1e3` are numbers. */
function typePlain(text: string): Typed {
  const word = words.get(text);
  if (word !== undefined) return word;
  // After a leading point, an underscore must be between digits. Elsewhere it is ignored.
  const mayBeNumber = text.startsWith('.') ? !/\D_|_(?!\d)/.test(text) : /^[-+\d]/.test(text);
  if (!mayBeNumber) return text;
  const digits = text.replaceAll('_', '');
  const isFloat = floatPattern.test(digits) && Number.isFinite(Number(digits));
  return toInteger(digits) ?? (isFloat ? Number(digits) : text);
}

const fitsTag = new Map<string, (value: Typed) => boolean>([
  ['!!null', (value) => value === null],
  ['!!bool', (value) => typeof value === 'boolean'],
  ['!!int', (value) => typeof value === 'bigint'],
  ['!!float', (value) => typeof value === 'bigint' || typeof value === 'number'],
]);

function typeOf({ source = '', type, tag }: Scalar): Typed {
  if (tag === undefined) return type === 'PLAIN' ? typePlain(source) : source;
  const shortTag = tag.replace('tag:yaml.org,2002:', '!!');
  if (shortTag === '!!binary') return Buffer.from(source, 'base64').toString();
  const fits = fitsTag.get(shortTag);
  if (!fits) return source;
  const value = typePlain(source);
  if (!fits(value)) throw new Error(`this value is not a ${shortTag}`);
  return value;
}

export function scalarValue(scalar: Scalar): Exclude<Typed, bigint> {
  const value = typeOf(scalar);
  if (typeof value !== 'number') return typeof value === 'bigint' ? Number(value) : value;
  if (Number.isFinite(value)) return value + 0;
  throw new Error(`${scalar.source ?? ''} is not a number that Kubernetes can store; quote it if it is text`);
}

/** A name is typed like a value and then printed, so an unquoted `on` is the field "true". */
export function fieldName(scalar: Scalar): string {
  const value = typeOf(scalar);
  if (value === null || (typeof value === 'bigint' && value > maxInt64))
    throw new Error('a field name must be text; put it in quotes');
  return typeof value === 'number' ? asGoFloat32(value) : String(value);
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
