const NANO = -9;
const MAX_INT64 = 2n ** 63n - 1n;
/** Arithmetic is exact, so its cost grows with the number of digits. These two limits bound that number. */
const MAX_EXPONENT = 300;
const MAX_LENGTH = 300;

const syntax = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;

const powerOfTen = (exponent: number): bigint => 10n ** BigInt(exponent);
const fitsInt64 = (value: bigint): boolean => BigInt.asIntN(64, value) === value;

/** A Kubernetes resource quantity, exact to nine decimal places. */
export class Quantity {
  readonly #nanos: bigint;
  /**
   * Kubernetes stores a quantity as an int64 times ten to this power when it can, and otherwise as a big decimal,
   * for which this is undefined. Users can see the difference: `isInteger()` is false for both `1000m` and
   * `1.5Gi`.
   */
  readonly #scale: number | undefined;

  constructor(nanos: bigint, scale: number | undefined) {
    this.#nanos = nanos;
    this.#scale = scale !== undefined && fitsInt64(nanos / powerOfTen(scale - NANO)) ? scale : undefined;
  }

  static fromInteger(value: bigint): Quantity {
    return new Quantity(value * powerOfTen(-NANO), 0);
  }

  compareTo(other: Quantity): number {
    return Math.sign(Number(this.#nanos - other.#nanos));
  }

  sign(): number {
    return Math.sign(Number(this.#nanos));
  }

  add(other: Quantity): Quantity {
    const nanos = this.#nanos + other.#nanos;
    if (this.#scale === undefined || other.#scale === undefined) return new Quantity(nanos, undefined);
    if (other.#nanos === 0n) return this;
    return this.#nanos === 0n ? other : new Quantity(nanos, Math.min(this.#scale, other.#scale));
  }

  sub(other: Quantity): Quantity {
    return this.add(new Quantity(-other.#nanos, other.#scale));
  }

  /** Undefined where Kubernetes would not call this an integer. */
  asInteger(): bigint | undefined {
    const value = this.#nanos / powerOfTen(-NANO);
    return this.#scale !== undefined && this.#scale >= 0 && fitsInt64(value) ? value : undefined;
  }

  asApproximateFloat(): number {
    const scale = this.#scale ?? NANO;
    return Number(this.#nanos / powerOfTen(scale - NANO)) * Number(`1e${scale}`);
  }
}

/** Undefined for text that is not a quantity. Throws for one that is too large to compute with. */
export function parseQuantity(text: string): Quantity | undefined {
  const match = text === '' ? null : syntax.exec(text);
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', binary, decimal, exponent = '0'] = match;
  const tens = decimal ? 3 * 'num kMGTPE'.indexOf(decimal) + NANO : Number(exponent);
  const twos = binary ? 10 * ' KMGTPE'.indexOf(binary) : 0;
  if (text.length > MAX_LENGTH || Math.abs(tens) > MAX_EXPONENT) {
    throw new RangeError(`a quantity may have ${MAX_LENGTH} characters and an exponent of ±${MAX_EXPONENT}`);
  }

  const scale = tens - fraction.length;
  const digits = Math.max(whole.replace(/^0+/, '').length, 1) + fraction.length;
  const compact = binary ? fraction === '' && digits + (3 * twos) / 10 <= 14 : digits <= 18 && scale >= NANO;
  // Kubernetes reads missing digits as zero only on its int64 path, so `Mi` is a quantity and `Ei` is not.
  if (!compact && whole + fraction === '') return undefined;

  let nanos = roundUpToNanos(BigInt(whole + fraction) << BigInt(twos), scale);
  if (binary && nanos > MAX_INT64 * powerOfTen(-NANO)) nanos = MAX_INT64 * powerOfTen(-NANO);
  return new Quantity(sign === '-' ? -nanos : nanos, compact ? scale : undefined);
}

/** False for what is not a quantity, or only looks like a huge one, as the commit `12e4567` does. */
export function areEqualQuantities(a: string, b: string): boolean {
  try {
    const [left, right] = [parseQuantity(a), parseQuantity(b)];
    return left !== undefined && right !== undefined && left.compareTo(right) === 0;
  } catch {
    return false;
  }
}

function roundUpToNanos(magnitude: bigint, scale: number): bigint {
  if (scale >= NANO) return magnitude * powerOfTen(scale - NANO);
  const divisor = powerOfTen(NANO - scale);
  return (magnitude + divisor - 1n) / divisor;
}
