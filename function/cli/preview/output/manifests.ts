import { stringify } from 'yaml';
import type { KubeObject } from '../../../kube/object.ts';
import { at, type Fields, fieldsAt, isFields, listAt } from '../../../util/fields.ts';
import { holdsSecret, type Resource } from './resources.ts';

/**
 * Prints every resource, each composite before what it composed, as a YAML stream or a JSON `List`. `extras` become
 * further fields of the `List`.
 */
export function formatManifests(
  forest: readonly Resource[],
  format: 'yaml' | 'json',
  extras: Fields = {},
): string {
  const items = forest.flatMap(flatten).map(withoutQuotedSecrets).map(withoutSecrets);
  if (format === 'json') return JSON.stringify({ apiVersion: 'v1', kind: 'List', items, ...extras }, null, 2);
  // Text is quoted if either YAML 1.1 or 1.2 would misread it, since kubectl reads a mixture of the two.
  return items
    .map((item) => stringify(item, { compat: 'yaml-1.1', lineWidth: 0 }))
    .join('---\n')
    .trimEnd();
}

function flatten({ object, composed }: Resource): KubeObject[] {
  return [object, ...composed.flatMap(flatten)];
}

function withoutQuotedSecrets(object: KubeObject): KubeObject {
  if (!holdsSecret(object)) return object;
  const conditions = listAt(object.status, 'conditions').map((entry) => ({
    ...fieldsAt(entry),
    message: at(entry, 'message') ? '<redacted>' : undefined,
  }));
  return { ...object, status: { ...fieldsAt(object.status), conditions } };
}

/**
 * Redacts Secrets at any depth, since an Object holds one in both its spec and its status. Annotations are redacted
 * too, because they may hold a last-applied copy.
 */
function withoutSecrets(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutSecrets);
  if (!isFields(value)) return value;
  const isSecret = at(value, 'kind') === 'Secret';
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => {
      if (isSecret && (name === 'data' || name === 'stringData')) return [name, redacted(field)];
      if (isSecret && name === 'metadata' && fieldsAt(field, 'annotations')) {
        return [name, { ...fieldsAt(field), annotations: redacted(at(field, 'annotations')) }];
      }
      return [name, withoutSecrets(field)];
    }),
  );
}

function redacted(values: unknown): Record<string, string> {
  return Object.fromEntries(Object.keys(fieldsAt(values) ?? {}).map((key) => [key, '<redacted>']));
}
