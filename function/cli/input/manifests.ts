import { z } from 'zod';
import type { Kind } from '../../api/kind.ts';
import { kinds, servedKind } from '../../api/kinds.ts';
import { apiGroup, apiVersion } from '../../api/labels.ts';
import { modelDeployment } from '../../api/model-deployment.ts';
import { dnsLabel, isValid, labelValue, type NameRule, shortSubdomain } from '../../kube/names.ts';
import { groupOf, type KubeObject, toKubeObject } from '../../kube/object.ts';
import { at, fieldsAt, isFields, listAt, stringAt } from '../../util/fields.ts';
import { errorAt, type Located, nearMiss, within } from './mistake.ts';
import { validate } from './validate.ts';

export type Manifest = Located<KubeObject>;

export const defaultNamespace = 'default';

/**
 * Whether the simulator should keep the status that a manifest comes with. It usually should, since that status
 * describes something outside the simulation, such as a real cluster. The status of a ModelDeployment, or of a composed
 * resource, is what the preview is meant to work out, so there it is only the starting state.
 */
export function keepsStatus(object: KubeObject): boolean {
  const isComposed = listAt(object.metadata, 'ownerReferences').some(
    (owner) => at(owner, 'controller') === true,
  );
  const hasStatus = Object.keys(fieldsAt(object, 'status') ?? {}).length > 0;
  return hasStatus && !isComposed && object.kind !== modelDeployment.kind;
}

/** The items of a `List` or of a bare array; any other document is its own only item. */
export function unwrapLists(document: Located): Located[] {
  const { value } = document;
  if (Array.isArray(value))
    return value.flatMap((item, index) => unwrapLists(within(document, [index], item)));
  const items = at(value, 'items');
  const kind = stringAt(value, 'kind') ?? '';
  const itemKind = /^(.*)List$/.exec(kind)?.[1];
  // To kubectl, any kind with items is a list.
  const isList = Array.isArray(items) ? kind !== '' : items === null && itemKind !== undefined;
  if (!isList) return [document];
  // The API server's own lists, such as a DeploymentList, give their items' type only once.
  const type = itemKind ? { apiVersion: at(value, 'apiVersion'), kind: itemKind } : undefined;
  return listAt(value, 'items').flatMap((item, index) =>
    unwrapLists(within(document, ['items', index], type && isFields(item) ? { ...type, ...item } : item)),
  );
}

const unchecked = z.unknown().optional();
const label = z
  .string()
  .refine(
    (value) => isValid(value, labelValue),
    `must be at most ${labelValue.maxLength} letters, digits, "-", "_" and ".", and start and end with a letter or digit`,
  );

function name(rule: NameRule, punctuation: string): z.ZodString {
  const message = `must be lower-case letters, digits${punctuation}, and start and end with a letter or digit`;
  return z.string().max(rule.maxLength).regex(rule.pattern, message);
}

export const metadataSchema = z.object({
  name: name(shortSubdomain, ', "-" and "."'),
  namespace: name(dnsLabel, ' and "-"').or(z.literal('')).optional(),
  labels: z.record(z.string(), label).optional(),
  annotations: z.record(z.string(), z.string()).optional(),
  creationTimestamp: unchecked,
  deletionGracePeriodSeconds: unchecked,
  deletionTimestamp: unchecked,
  finalizers: unchecked,
  generateName: unchecked,
  generation: unchecked,
  managedFields: unchecked,
  ownerReferences: unchecked,
  resourceVersion: unchecked,
  selfLink: unchecked,
  uid: unchecked,
});

/** A whole manifest of a kind. Its status, and the part of its spec that Crossplane owns, may hold anything. */
export function manifestSchema({ spec }: Kind): z.ZodObject {
  return z.object({
    apiVersion: z.string(),
    kind: z.string(),
    metadata: metadataSchema,
    spec: spec instanceof z.ZodObject ? spec.safeExtend({ crossplane: unchecked }) : spec,
    status: z.record(z.string(), z.unknown()).optional(),
  });
}

/** Checks a document as the API server would. Of a kind that we don't serve, only the type is checked. */
export function toManifest(document: Located): Manifest {
  checkType(
    document,
    apiVersion,
    kinds.map(({ kind }) => kind),
  );
  const written = within(document, [], withoutNulls(document.value));
  const object = toKubeObject(written.value);
  const kind = servedKind(object);
  if (!kind) return within(document, [], object);
  validate(manifestSchema(kind), written);
  if (kind.scope === 'Cluster') delete object.metadata.namespace;
  else object.metadata.namespace ||= defaultNamespace;
  return within(document, [], object);
}

/** Refuses a document with no type, or whose type is a typo of one of ours and would otherwise be skipped. */
export function checkType(document: Located, ourVersion: string, ourKinds: readonly string[]): void {
  const { value } = document;
  const refuse = (field: string, message: string) => errorAt(document, [{ path: [field], message }]);
  if (!isFields(value)) {
    throw errorAt(document, [{ path: [], message: 'expected a manifest, with apiVersion and kind' }]);
  }
  const missing = (field: string, message: string) => {
    const misspelt = nearMiss(field, Object.keys(value));
    return misspelt && misspelt !== field
      ? refuse(misspelt, `unknown field; did you mean "${field}"?`)
      : refuse(field, message);
  };
  const required = (field: string): string => {
    const found = stringAt(value, field);
    if (found) return found;
    throw missing(field, 'is required');
  };
  const version = required('apiVersion');
  const kind = required('kind');
  if (kind === 'List') throw missing('items', 'must be a list');
  const meant = nearMiss(kind, ourKinds);
  const group = groupOf(version);
  if (!meant || (group !== '' && !nearMiss(group, [groupOf(ourVersion), apiGroup]))) return;
  if (meant !== kind) throw refuse('kind', `unknown kind "${kind}"; did you mean "${meant}"?`);
  if (version !== ourVersion)
    throw refuse('apiVersion', `"${version}" has no ${kind}; did you mean "${ourVersion}"?`);
}

/** The API server reads a field with no value as absent. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isFields(value)) return value;
  const present = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(present.map(([key, field]) => [key, withoutNulls(field)]));
}
