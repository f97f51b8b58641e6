/** Turns the weights of a service's entries and endpoints into whole-number weights for an HTTPRoute's backends. */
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

/** By what fraction an endpoint's share may differ from its exact share, for the sake of small, readable weights. */
const tolerance = 0.02;

interface Fraction {
  numerator: bigint;
  denominator: bigint;
}

function whole(value: number): Fraction {
  return { numerator: BigInt(value), denominator: 1n };
}

function gcd(a: bigint, b: bigint): bigint {
  return b === 0n ? a : gcd(b, a % b);
}

/** The least common denominator, capped at `limit`. Without the cap it would gain digits with every deployment. */
function commonDenominator(shares: readonly Fraction[], limit: bigint): bigint {
  let common = 1n;
  for (const { numerator, denominator } of shares) {
    common *= denominator / gcd(numerator * common, denominator);
    if (common > limit) return limit;
  }
  return common;
}

/**
 * The same proportions as whole numbers in lowest terms, or rounded to fit Gateway API's limit. Nothing is
 * rounded down to zero.
 */
function wholeWeights(shares: readonly Fraction[]): number[] {
  const largest = shares.reduce(
    (a, b) => (a.numerator * b.denominator > b.numerator * a.denominator ? a : b),
    whole(0),
  );
  const ratios = shares.map(({ numerator, denominator }) => ({
    numerator: numerator * largest.denominator,
    denominator: denominator * largest.numerator,
  }));
  const scale = commonDenominator(ratios, BigInt(maxWeight));
  return ratios.map(({ numerator, denominator }) =>
    Math.max(1, Number((2n * numerator * scale + denominator) / (2n * denominator))),
  );
}

/** `wholeWeights` for weights that are whole already, and above zero. */
export function normalized(weights: readonly number[]): number[] {
  return wholeWeights(weights.map(whole));
}

/**
 * Each endpoint's share of all traffic. A deployment's endpoint weights only divide that deployment's own traffic.
 * So a deployment with n endpoints always counts as n within its entry, whatever weights a canary gives them.
 */
function exactShares({ weight, endpoints }: Entry<Weighted>): Fraction[] {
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
      numerator: BigInt(weight) * BigInt(endpoint.weight) * BigInt(count),
      denominator: BigInt(total) * BigInt(ownerTotal),
    };
  });
}

/**
 * Small whole weights for the common case in which every endpoint has weight 1. An entry's remainder goes to its
 * first endpoints. Undefined if the endpoints' weights differ, or if a share would be off by more than
 * `tolerance`.
 */
function smallWeights(entries: readonly Entry<Weighted>[]): Fraction[] | undefined {
  if (entries.some(({ endpoints }) => endpoints.some(({ weight }) => weight !== 1))) return undefined;
  const scale = Math.max(...entries.map(({ weight, endpoints }) => Math.ceil(endpoints.length / weight)));
  const split = entries.flatMap(({ weight, endpoints }) => {
    const exact = (weight * scale) / endpoints.length;
    const remainder = (weight * scale) % endpoints.length;
    return endpoints.map((_, position) => ({
      exact,
      given: Math.floor(exact) + Number(position < remainder),
    }));
  });
  return split.every(({ exact, given }) => Math.abs(given - exact) <= tolerance * exact)
    ? split.map(({ given }) => whole(given))
    : undefined;
}

/** Route weights that give each entry its share, however many endpoints it has. An empty entry's share goes to the others. */
export function routeWeights<T extends Weighted>(entries: readonly Entry<T>[]): Map<T, number> {
  const filled = entries.filter(({ endpoints }) => endpoints.length > 0);
  if (filled.length === 0) return new Map();
  const weights = wholeWeights(smallWeights(filled) ?? filled.flatMap(exactShares));
  return new Map(
    filled
      .flatMap(({ endpoints }) => endpoints)
      .map((endpoint, position) => [endpoint, weights[position] ?? 0]),
  );
}
