/** Regular expressions in RE2's syntax, as Go has them, with compiling and matching charged to the cost limit. */
import { RE2JS } from 're2js';
import { charge, chargeCharacters, payOnce } from '../cost.ts';
import { fail } from '../values.ts';

const MAX_PATTERN_LENGTH = 1000;
const MAX_PATTERN_SIZE = 10_000;
/** RE2 refuses more repeats than this, nested ones multiplied. */
const MAX_REPEAT = 1000;
const COMPILE_COST = 200;
const SEARCH_COST = 5;
const UNICODE_CLASS_COST = 2000;
const UNICODE_COPY_COST = 150;
const FOLDED_RANGE_COST = 20_000;

/** An upper estimate of a pattern's length with its repeats written out, taken without compiling it. */
function expandedSize(pattern: string): number {
  let length = pattern.length;
  let copies = 1;
  for (const [, group, least, most] of pattern.matchAll(/(\)|\\E)?\{(\d+)(?:,(\d*))?\}/g)) {
    const count = Math.min(Math.max(Number(least), Number(most ?? 0), 1), MAX_REPEAT);
    if (group) copies = Math.min(copies * count, MAX_REPEAT);
    else length += count;
  }
  return length * copies;
}

/**
 * The extra cost of compiling character classes. A Unicode class is a large table, which an anchored pattern
 * copies for each repeat. A case-insensitive range is expanded character by character.
 */
function classCost(pattern: string, repeated: number): number {
  const classes = pattern.match(/\\p/gi)?.length ?? 0;
  const copies = classes > 0 && /\^|\\A/.test(pattern) ? repeated : 0;
  const wideRanges = /\(\?[a-zU]*i/.test(pattern) ? (pattern.match(/-(\\x\{|[^ -~])/g)?.length ?? 0) : 0;
  return classes * UNICODE_CLASS_COST + copies * UNICODE_COPY_COST + wideRanges * FOLDED_RANGE_COST;
}

function compileCost(pattern: string): number {
  const size = pattern.length > MAX_PATTERN_LENGTH ? Infinity : expandedSize(pattern);
  if (size > MAX_PATTERN_SIZE) fail('the regular expression is too large');
  return COMPILE_COST + 20 * pattern.length + 7 * size + classCost(pattern, size - pattern.length);
}

export function compilePattern(pattern: string): RE2JS {
  return payOnce(
    pattern,
    () => compileCost(pattern),
    () => RE2JS.compile(pattern),
  );
}

/** The first `limit` matches, or all if it is negative. */
export function findAll(text: string, pattern: string, limit = -1n): string[] {
  const compiled = compilePattern(pattern);
  const matcher = compiled.matcher(text);
  const found: string[] = [];
  let end = -1;
  while (limit < 0n || found.length < limit) {
    charge(SEARCH_COST);
    chargeCharacters(compiled.programSize() * (text.length - end));
    if (!matcher.find()) break;
    // Go skips an empty match that touches the match before it.
    if (matcher.end() > end) found.push(text.slice(matcher.start(), matcher.end()));
    end = matcher.end();
  }
  return found;
}
