type Identifier = bigint | string;

const syntax = /^(\d+)\.(\d+)\.(\d+)(?:-([\w.-]+))?(?:\+([\w.-]+))?$/;
const MAX_UINT64 = 2n ** 64n - 1n;

/** A semantic version. Build metadata plays no part in comparisons, so it is not kept. */
export class Semver {
  readonly #release: readonly bigint[];
  readonly #prerelease: readonly Identifier[];

  constructor(release: readonly bigint[], prerelease: readonly Identifier[]) {
    this.#release = release;
    this.#prerelease = prerelease;
  }

  part(name: 'major' | 'minor' | 'patch'): bigint {
    return this.#release[['major', 'minor', 'patch'].indexOf(name)] ?? 0n;
  }

  /** How many steps a comparison may take. */
  comparisonCost(): number {
    return this.#prerelease.length;
  }

  compareTo(other: Semver): number {
    return (
      compareIdentifiers(this.#release, other.#release) ||
      Number(this.#prerelease.length === 0) - Number(other.#prerelease.length === 0) ||
      compareIdentifiers(this.#prerelease, other.#prerelease)
    );
  }
}

function compareIdentifiers(left: readonly Identifier[], right: readonly Identifier[]): number {
  for (const [position, a] of left.entries()) {
    const b = right[position];
    if (b === undefined) return 1;
    if (typeof a !== typeof b) return typeof a === 'bigint' ? -1 : 1;
    if (a !== b) return a < b ? -1 : 1;
  }
  return left.length < right.length ? -1 : 0;
}

/** Reads Semantic Versioning 2.0.0, with numbers of up to 64 bits. Undefined for anything else. */
export function parseSemver(text: string): Semver | undefined {
  const match = text.includes('_') ? null : syntax.exec(text);
  if (!match) return undefined;
  const release = match.slice(1, 4).map(parseNumber);
  const prerelease = (match[4]?.split('.') ?? []).map((part) => (/\D/.test(part) ? part : parseNumber(part)));
  if (match[5]?.split('.').includes('')) return undefined;
  if (!release.every((part) => part !== undefined)) return undefined;
  return prerelease.every((part) => part !== undefined) ? new Semver(release, prerelease) : undefined;
}

function parseNumber(digits: string): bigint | undefined {
  return /^(0|[1-9]\d{0,19})$/.test(digits) && BigInt(digits) <= MAX_UINT64 ? BigInt(digits) : undefined;
}

/** Drops a leading `v` and leading zeros, and fills in a missing minor or patch number. */
export function normalizeSemver(text: string): string {
  const [major = '', minor = '0', ...others] = text.replace(/^v/, '').split('.');
  // A short version may not have a prerelease or build. Left as it is, it fails to parse.
  if (others.length === 0 && /[+-]/.test(text)) return text;
  return [major, minor, others.length > 0 ? others.join('.') : '0']
    .map((part) => (part.length > 1 ? part.replace(/^0+/, '').replace(/^(?!\d)/, '0') : part))
    .join('.');
}
