import { parse } from 'yaml';
import { allRules, ruleFor } from '../../../function/readiness/rules.ts';
import { printed, refused, run } from './command-line.js';

const queryOf = (apiVersion, kind) => ruleFor({ apiVersion, kind }).query;

test.each([
  ['DEPLOYMENT', 'apps/v1', 'Deployment'],
  ['gateways', 'gateway.networking.k8s.io/v1', 'Gateway'],
  ['httproute.gateway.networking.k8s.io', 'gateway.networking.k8s.io/v1', 'HTTPRoute'],
  ['persistentvolumeclaims.core', 'v1', 'PersistentVolumeClaim'],
  ['deployments.v1.apps', 'apps/v1', 'Deployment'],
  ['providerconfigs.kubernetes.crossplane.io', 'kubernetes.crossplane.io/v1alpha1', 'ProviderConfig'],
])('prints the query for %s', (name, apiVersion, kind) => {
  expect(run(['query', name])).toEqual(printed(0, queryOf(apiVersion, kind)));
});

test("prints a block that can be pasted into an Object's spec", () => {
  const { stdout } = run(['query', 'job', '-o', 'yaml']);
  expect(parse(`spec:\n  watch: true\n${stdout}`)).toEqual({
    spec: { watch: true, readiness: { policy: 'DeriveFromCelQuery', celQuery: queryOf('batch/v1', 'Job') } },
  });
});

test('lists the kinds', () => {
  const { status, stdout } = run(['query']);
  const rows = allRules.map(({ kind, group }) => `${kind} ${group || 'core'}\n`).sort();
  expect([status, stdout.replace(/ +/g, ' ')]).toEqual([0, `KIND GROUP\n${rows.join('')}`]);
});

test.each([
  [['deploymnets'], 'no rule for the kind "deploymnets"; did you mean "Deployment"?'],
  [['job.apps'], 'no rule for the kind "job.apps"; did you mean "Job.batch"?'],
  [['Widget'], 'no rule for the kind "Widget"; run query with no kind to list them'],
  [['-o', 'yaml'], '-o yaml needs a kind'],
])('refuses %j', (args, message) => {
  expect(run(['query', ...args])).toEqual(refused(`query: ${message}`));
});
