import { maxWeight } from '../api/model-endpoint.ts';
import { groupBy, sum } from '../util/collections.ts';

export interface Weighted {
  /** Its spec.weight, above zero. */
  weight: number;
  /** The ModelDeployment that it belongs to, if any. */
  deployment?: string;
}

export interface Entry<T extends Weighted> {
  weight: number;
  endpoints: readonly T[];
}

/** How far from its true share an endpoint may be for the sake of small weights. */
const tolerance = 0.02;

interface Fraction {
  over: bigint;
  under: bigint;
}

function whole(value: number): Fraction {
  return { over: BigInt(value), under: 1n };
}

function gcd(a: bigint, b: bigint): bigint {
  return b === 0n ? a : gcd(b, a % b);
}

/** The least one, or `limit` if that is less. Worked out in full, it would gain digits with every deployment. */
function commonDenominator(shares: readonly Fraction[], limit: bigint): bigint {
  let common = 1n;
  for (const { over, under } of shares) {
    common *= under / gcd(over * common, under);
    if (common > limit) return limit;
  }
  return common;
}

/**
 * The same proportions as whole numbers in lowest terms, or rounded to fit Gateway API's limit. Nothing is
 * rounded down to zero.
 */
function wholeWeights(shares: readonly Fraction[]): number[] {
  const largest = shares.reduce((a, b) => (a.over * b.under > b.over * a.under ? a : b), whole(0));
  const ratios = shares.map(({ over, under }) => ({
    over: over * largest.under,
    under: under * largest.over,
  }));
  const scale = commonDenominator(ratios, BigInt(maxWeight));
  return ratios.map(({ over, under }) => Math.max(1, Number((2n * over * scale + under) / (2n * under))));
}

/** `wholeWeights` for weights that are whole already, and above zero. */
export function normalized(weights: readonly number[]): number[] {
  return wholeWeights(weights.map(whole));
}

/**
 * Each endpoint's share of all traffic, as a fraction. A deployment's weights are shares of its own traffic,
 * so within an entry its endpoints together count as many as they are, whatever a canary does to them.
 */
function fractions({ weight, endpoints }: Entry<Weighted>): Fraction[] {
  const owners = groupBy(endpoints, ({ deployment }) => deployment);
  const total = sum(endpoints.map((endpoint) => (endpoint.deployment === undefined ? endpoint.weight : 1)));
  const ownerTotals = new Map(
    [...owners].map(([owner, group]) => [owner, sum(group.map((endpoint) => endpoint.weight))]),
  );
  return endpoints.map((endpoint) => {
    const { deployment } = endpoint;
    const [count, ownerTotal] =
      deployment === undefined
        ? [1, 1]
        : [owners.get(deployment)?.length ?? 1, ownerTotals.get(deployment) ?? 1];
    return {
      over: BigInt(weight) * BigInt(endpoint.weight) * BigInt(count),
      under: BigInt(total) * BigInt(ownerTotal),
    };
  });
}

/** Small weights for equal endpoints, the remainder going to the first, unless that would be noticeably unfair. */
function roundWeights(entries: readonly Entry<Weighted>[]): Fraction[] | undefined {
  if (entries.some(({ endpoints }) => endpoints.some(({ weight }) => weight !== 1))) return undefined;
  const scale = Math.max(...entries.map(({ weight, endpoints }) => Math.ceil(endpoints.length / weight)));
  const split = entries.flatMap(({ weight, endpoints }) => {
    const fair = (weight * scale) / endpoints.length;
    const remainder = (weight * scale) % endpoints.length;
    return endpoints.map((_, position) => ({ fair, given: Math.floor(fair) + Number(position < remainder) }));
  });
  return split.every(({ fair, given }) => Math.abs(given - fair) <= tolerance * fair)
    ? split.map(({ given }) => whole(given))
    : undefined;
}

/** Route weights that give each entry its share, however many endpoints it has. An empty entry's share goes to the others. */
export function routeWeights<T extends Weighted>(entries: readonly Entry<T>[]): Map<T, number> {
  const filled = entries.filter(({ endpoints }) => endpoints.length > 0);
  if (filled.length === 0) return new Map();
  const weights = wholeWeights(roundWeights(filled) ?? filled.flatMap(fractions));
  return new Map(
    filled
      .flatMap(({ endpoints }) => endpoints)
      .map((endpoint, position) => [endpoint, weights[position] ?? 0]),
  );
}
