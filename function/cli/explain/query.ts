import { stringify } from 'yaml';
import { allRules } from '../../readiness/rules.ts';
import { anyGroup, type Rule } from '../../readiness/verdict.ts';
import { sortBy } from '../../util/collections.ts';
import { InputError, nearMiss } from '../input/mistake.ts';
import { formatTable } from './table.ts';

export interface QueryOptions {
  output: 'cel' | 'yaml';
}

/** What `query` prints. Throws `InputError`. */
export function query(kind: string | undefined, { output }: QueryOptions): string {
  if (kind === undefined) {
    if (output === 'yaml') throw mistake('-o yaml needs a kind');
    const rows = allRules.map((rule) => [rule.kind, groupName(rule)]);
    return formatTable([['KIND', 'GROUP'], ...sortBy(rows, (row) => row)]);
  }
  const celQuery = ruleNamed(kind).query;
  if (output === 'cel') return `${celQuery}\n`;
  const readiness = { policy: 'DeriveFromCelQuery', celQuery };
  // Indented to sit under an Object's `spec`.
  return stringify({ readiness }, { lineWidth: 0 }).replace(/^(?=.)/gm, '  ');
}

function mistake(message: string): InputError {
  return new InputError([{ file: 'query', message }]);
}

function groupName({ group }: Rule): string {
  return group || 'core';
}

function fullName(rule: Rule): string {
  return `${rule.kind}.${groupName(rule)}`;
}

function pluralOf(kind: string): string {
  if (kind.endsWith('s')) return `${kind}es`;
  return /[^aeiou]y$/.test(kind) ? `${kind.slice(0, -1)}ies` : `${kind}s`;
}

function spellingsOf({ kind }: Rule): string[] {
  return [kind, pluralOf(kind)].map((spelling) => spelling.toLowerCase());
}

function ruleNamed(name: string): Rule {
  const [kind = '', ...groupParts] = name.toLowerCase().split('.');
  // kubectl also takes a version before the group, and a rule holds for every version.
  const group = groupParts.join('.').replace(/^v\d+((alpha|beta)\d+)?(\.|$)/, '');
  const ofKind = allRules.filter((rule) => spellingsOf(rule).includes(kind));
  const matches = ofKind.filter((rule) => group === '' || [group, anyGroup].includes(groupName(rule)));
  const [match] = matches;
  if (match && matches.every((rule) => rule.query === match.query)) return match;

  const choices = ofKind.map((rule) => `"${fullName(rule)}"`).join(' or ');
  if (match) throw mistake(`"${name}" is in more than one group; write ${choices}`);
  const meant = nearMiss(kind, allRules.flatMap(spellingsOf));
  const near = allRules.find((rule) => meant !== undefined && spellingsOf(rule).includes(meant));
  const advice = near
    ? `did you mean ${choices || `"${near.kind}"`}?`
    : 'run query with no kind to list them';
  throw mistake(`no rule for the kind "${name}"; ${advice}`);
}
