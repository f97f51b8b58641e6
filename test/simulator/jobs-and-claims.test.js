import { remoteObject } from '../../function/composition/remote-object.ts';
import { judge, queryFor } from '../../function/readiness/rules.ts';
import { modelWeightsClaim } from '../../function/workloads/cache.ts';
import { job } from '../../function/workloads/job.ts';
import { cluster } from '../support/manifests.js';
import { change, refOf, settled } from '../support/world.js';

const identity = { name: 'modelcache-a', namespace: 'default' };

function wrapped(name, manifest) {
  const owner = { kind: 'ModelCache', ...identity };
  const object = remoteObject(manifest, { owner, providerConfigName: '', query: queryFor(manifest) });
  return { ...object, metadata: { name, namespace: 'default' } };
}

const claim = wrapped('claim', modelWeightsClaim(identity, identity, 'nfs', '1Gi'));
const run = (image = 'task') =>
  wrapped(
    'run',
    job(
      { name: 'run', namespace: 'default' },
      { containers: [{ image }], volumes: [{ persistentVolumeClaim: { claimName: identity.name } }] },
      2,
    ),
  );

let sim;
let east;
const phases = () =>
  ['PersistentVolumeClaim', 'Job'].flatMap((kind) => east.objects(kind)).map((object) => judge(object).phase);
const outcomes = () => east.pods().map(({ node, outcome }) => outcome ?? (node ? 'Running' : 'Pending'));
const apply = (...objects) => {
  const { name } = sim.list('ClusterProviderConfig')[0].metadata;
  for (const { spec } of objects) spec.providerConfigRef.name = name;
  change(sim, ...objects);
};

beforeEach(() => {
  sim = settled([cluster('east')]);
  east = sim.cluster('east');
});

test('a claim binds when a pod first uses it, and a Job succeeds unless it is held', () => {
  apply(claim);
  expect(phases()).toEqual(['starting']);
  east.holdJobs(true);
  apply(run());
  expect([phases(), outcomes()]).toEqual([['ready', 'starting'], ['Running']]);
  east.holdJobs(false);
  sim.settle();
  expect([phases(), outcomes()]).toEqual([['ready', 'ready'], ['Succeeded']]);
});

test('a broken Job fails once its retries are spent, and stays failed', () => {
  east.breakPods({ image: 'task' });
  apply(claim, run());
  east.healPods();
  sim.settle();
  expect([phases(), outcomes()]).toEqual([
    ['ready', 'failed'],
    ['Failed', 'Failed', 'Failed'],
  ]);
});

test('a pod is Pending without its claim, or without the class of that', () => {
  east.setStorageClass('nfs', false);
  apply(run());
  expect(outcomes()).toEqual(['Pending']);
  apply(claim);
  expect(outcomes()).toEqual(['Pending']);
  east.setStorageClass('nfs', true);
  sim.settle();
  expect(outcomes()).toEqual(['Succeeded']);
});

test("a Job's template is immutable", () => {
  apply(claim, run());
  apply(run('other'));
  expect(JSON.stringify(sim.get(refOf(run())).status.conditions)).toContain(
    'spec.template: field is immutable',
  );
});

test('a claim, and its Object, outlive their deletion while a pod mounts the claim', () => {
  apply(claim, run());
  sim.delete(refOf(claim));
  sim.settle();
  expect(phases()).toEqual(['terminating', 'ready']);
  expect(sim.get(refOf(claim))).toBeDefined();
  sim.delete(refOf(run()));
  sim.settle();
  expect([phases(), outcomes(), sim.get(refOf(claim))]).toEqual([[], [], undefined]);
});

test('a new pod cannot mount a deleted claim that an older pod keeps alive', () => {
  apply(claim, run());
  sim.delete(refOf(claim));
  sim.settle();
  const { manifest } = run().spec.forProvider;
  apply(wrapped('late', { ...manifest, metadata: { ...manifest.metadata, name: 'late' } }));
  expect(outcomes()).toEqual(['Succeeded', 'Pending']);
});
