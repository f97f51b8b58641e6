import type { z } from 'zod';
import type { KubeObject } from '../kube/object.ts';
import { fieldsAt } from '../util/fields.ts';
import { openApiSchema } from './xrd.ts';

const inputGroup = 'serving.fn.crossplane.io';
const inputVersion = 'v1beta1';

/** What a pipeline step can pass to the function. */
export interface StepInput {
  kind: string;
  plural: string;
  description: string;
  schema: z.ZodObject;
}

/** Nobody creates these objects. The CRD ships in the Function package so that tools can validate a Composition. */
export function toInputCrd({ kind, plural, description, schema }: StepInput): KubeObject {
  const own = openApiSchema(schema);
  const identity = { apiVersion: { type: 'string' }, kind: { type: 'string' }, metadata: { type: 'object' } };
  const openAPIV3Schema = {
    description,
    ...own,
    properties: { ...identity, ...fieldsAt(own, 'properties') },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${inputGroup}` },
    spec: {
      group: inputGroup,
      scope: 'Namespaced',
      names: { kind, plural, categories: ['crossplane'] },
      versions: [{ name: inputVersion, served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}
