import type { RuleInput } from '../../api/readiness-input.ts';
import { bounded } from '../../conditions/message.ts';
import { groupOf, type KubeObject } from '../../kube/object.ts';
import { manifestOf } from '../../readiness/provider-object.ts';
import { formatPlace, type Located, nearMiss } from '../input/mistake.ts';

type Type = Pick<RuleInput, 'group' | 'kind'>;

const isSame = (one: Type, other: Type): boolean => one.group === other.group && one.kind === other.kind;

/** Warns of a rule with the wrong group or a misspelt kind, which is valid but would silently match no object. */
export function unmatchedRuleNotices(
  rules: readonly Located<RuleInput>[],
  objects: readonly KubeObject[],
): string[] {
  const types = objects
    .flatMap((object) => [object, manifestOf(object) ?? []].flat())
    .map(({ apiVersion, kind }) => ({ group: groupOf(apiVersion), kind }));
  const typesWithoutRule = types.filter((type) => !rules.some(({ value }) => isSame(type, value)));
  return rules.flatMap((rule) => {
    if (types.some((type) => isSame(type, rule.value))) return [];
    const kind = nearMiss(rule.value.kind, [...new Set(typesWithoutRule.map((type) => type.kind))]);
    const meant = typesWithoutRule.find((type) => type.kind === kind);
    if (!meant) return [];
    const advice = bounded(`did you mean ${JSON.stringify(meant)}?`);
    return [`${formatPlace(rule.placeOf([]))}: this rule matches no object; ${advice}`];
  });
}
