/**
 * Checks a YAML document and expands its aliases and merge keys, so that the library's `toJS` gives what kubectl reads.
 * Left to itself, `toJS` merges in another order, takes quadratic time over aliases, limits their number but not
 * their size, and gives no position for a mistake.
 */
import {
  type Alias,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  Scalar,
  visit,
  type YAMLMap,
} from 'yaml';
import { limits, tooDeep } from './limits.ts';
import { nearMiss } from './mistake.ts';
import { fieldName, tagMismatch } from './yaml-scalars.ts';

export type Refuse = (offset: number, message: string) => never;

/** Roughly the characters that JSON puts around a value. */
const punctuation = 8;
const badMerge = '<< takes a map or a list of maps';

export function startOf(node: unknown): number {
  return (isNode(node) ? node.range?.[0] : undefined) ?? 0;
}

function isMerge({ key }: Pair): boolean {
  return isScalar(key) && key.type === 'PLAIN' && key.source === '<<' && key.tag === undefined;
}

/** Changes the document in place. What its aliases add is taken from `budget`, which a file's documents share. */
export function expandDocument(document: Document, budget: { characters: number }, refuse: Refuse): void {
  const anchors = new Map<string, Node>();
  const maps: YAMLMap[] = [];
  let lastAlias = -1;

  const expand = (alias: Alias, ancestors: readonly unknown[]): Node => {
    lastAlias = startOf(alias);
    const target = anchors.get(alias.source);
    if (!target) {
      const near = nearMiss(alias.source, [...anchors.keys()]);
      const advice = near ? `did you mean *${near}?` : 'quote a value that starts with *';
      return refuse(lastAlias, `this alias has no anchor earlier in its document; ${advice}`);
    }
    if (ancestors.includes(target)) refuse(lastAlias, `*${alias.source} is inside its own anchor`);
    const parent = ancestors.at(-1);
    if (isPair(parent) && isMerge(parent) && !isMap(target)) refuse(lastAlias, badMerge);
    // This shares the anchor's contents, but has the alias's position.
    return Object.create(target, { range: { value: alias.range } }) as Node;
  };

  visit(document, {
    Node(role, node, ancestors) {
      if (isAlias(node)) return expand(node, ancestors);
      // `visit` goes on into an alias's replacement, whose nodes were all written before that alias.
      const isRepeated = startOf(node) <= lastAlias;
      const offset = Math.max(startOf(node), lastAlias);
      if (isRepeated) budget.characters -= punctuation + (isScalar(node) ? (node.source?.length ?? 0) : 0);
      if (budget.characters < 0) refuse(offset, `aliases expand to more than ${limits.aliasGrowth / 1e6} MB`);
      if (!isRepeated && node.anchor) anchors.set(node.anchor, node);
      if (!isRepeated && isMap(node)) maps.push(node);
      if (isScalar(node)) checkScalar(node, role === 'key', refuse);
      else if (ancestors.filter(isCollection).length >= limits.depth) refuse(offset, tooDeep);
      return undefined;
    },
  });
  for (const map of maps) nameFields(map, refuse);
  for (const map of maps) map.items = mergedFields(map, refuse);
}

function checkScalar(scalar: Scalar, isName: boolean, refuse: Refuse): void {
  const mismatch = tagMismatch(scalar);
  if (mismatch) refuse(startOf(scalar), mismatch);
  if (Buffer.isBuffer(scalar.value)) scalar.value = scalar.value.toString();
  if (isName || typeof scalar.value !== 'number' || Number.isFinite(scalar.value)) return;
  const message = `${scalar.source ?? ''} is not a number that Kubernetes can store; quote it if it is text`;
  refuse(startOf(scalar), message);
}

/** Turns each key into text. The library's own check for repeated keys takes quadratic time. */
function nameFields({ items }: YAMLMap, refuse: Refuse): void {
  const names = new Set<string>();
  for (const pair of items.filter((item) => !isMerge(item))) {
    const { key } = pair;
    if (!isScalar(key)) refuse(startOf(key), 'a field name must be text; is this an unrendered template?');
    const name = fieldName(key) ?? refuse(startOf(key), 'a field name must be text; put it in quotes');
    const advice = ['apiVersion', 'kind'].includes(name) ? '; is a "---" missing between two manifests?' : '';
    if (names.has(name)) refuse(startOf(key), `the field "${name}" is given twice${advice}`);
    names.add(name);
    if (name !== key.value) pair.key = Object.assign(new Scalar(name), { range: key.range });
  }
}

/** The last field of a name wins. So, as in kubectl, a merge overrides the fields that are written above it. */
function mergedFields({ items }: YAMLMap, refuse: Refuse): Pair[] {
  return items.flatMap((pair) => {
    if (!isMerge(pair)) return pair;
    const sources = isSeq(pair.value) ? pair.value.items.toReversed() : [pair.value];
    return sources.flatMap((map) =>
      isMap(map) ? mergedFields(map, refuse) : refuse(startOf(pair.key), badMerge),
    );
  });
}
