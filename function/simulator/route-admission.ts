import type { FieldProblem } from '../api/parse.ts';
import type { KubeObject } from '../kube/object.ts';
import { listAt, numberAt, stringAt } from '../util/fields.ts';

// These are the HTTPRoute CRD's limits. They aren't imported from the function, so that a wrong limit there is caught
// here.
const maxBackendRefs = 16;
const maxBackendWeight = 1_000_000;

function backendProblems(backend: unknown, path: FieldProblem['path']): FieldProblem[] {
  const problems: FieldProblem[] = [];
  const weight = numberAt(backend, 'weight') ?? 1;
  if (!Number.isInteger(weight) || weight < 0 || weight > maxBackendWeight) {
    problems.push({ path: [...path, 'weight'], message: `must be an integer from 0 to ${maxBackendWeight}` });
  }
  if ((stringAt(backend, 'kind') ?? 'Service') === 'Service' && numberAt(backend, 'port') === undefined) {
    problems.push({ path, message: 'Must have port for Service reference' });
  }
  return problems;
}

/** Why an API server would refuse an HTTPRoute. Nothing for any other kind. */
export function routeProblems(object: KubeObject): FieldProblem[] {
  if (object.kind !== 'HTTPRoute') return [];
  return listAt(object.spec, 'rules').flatMap((rule, position) => {
    const path = ['spec', 'rules', position, 'backendRefs'];
    const backends = listAt(rule, 'backendRefs');
    return backends.length > maxBackendRefs
      ? [{ path, message: `must have at most ${maxBackendRefs} items` }]
      : backends.flatMap((backend, index) => backendProblems(backend, [...path, index]));
  });
}
