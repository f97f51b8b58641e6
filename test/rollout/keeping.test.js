/** What the function must never cost a model: a replica, its devices, or pods that could not start again. */
import { cache, downloadImage, weights } from '../support/caches.js';
import { deployment } from '../support/manifests.js';
import {
  change,
  conditions,
  enginePods,
  healthyDeployment,
  messageOf,
  podIds,
  refOf,
  settled,
} from '../support/world.js';
import { loadSeconds, plainCluster, Story } from './story.js';

const uidsOf = (story) => story.replicas().map(({ metadata }) => metadata.uid);

describe('in a pool of mixed pod sizes, a replica keeps its node', () => {
  test.each([
    ['through an update in place', (story) => story.edit({ image: 'engine:v2' }).wait(5)],
    [
      'through a crash in which it loses its status',
      (story) => {
        const [replica] = story.replicas();
        story.sim.cluster('east').breakPods({ labels: { 'modelplane.ai/serving': replica.metadata.name } });
        story.wait(5).sim.patch(refOf(replica), { status: null });
        story.wait(60).sim.cluster('east').healPods();
      },
    ],
  ])('%s', (_, disturb) => {
    const story = new Story([plainCluster('east', { nodes: 3 })], { replicas: 2, gpus: 8 });
    change(story.sim, deployment({ name: 'small', inNamespace: 'other', replicas: 3 }));
    const before = uidsOf(story);
    story.forget();
    disturb(story);
    expect(story.finish()).toMatchObject({ fewest: 1, conditions: healthyDeployment });
    expect(uidsOf(story)).toEqual(before);
  });
});

test('in a pool of mixed pod sizes, two replicas are not deleted to place one of the same size', () => {
  const strategy = { maxUnavailable: 2, canary: { steps: [{ setWeight: 50 }] } };
  const story = new Story([plainCluster('east', { nodes: 3 })], { replicas: 2, gpus: 8, strategy });
  change(story.sim, deployment({ name: 'small', inNamespace: 'other', replicas: 2 }));
  story.forget();
  story.edit({ image: 'engine:v2' }).wait(200);
  expect([story.fewest, story.conditions.Stalled]).toEqual([2, 'True/RolloutBlocked']);
});

describe('nothing that serves is stopped for a revision that cannot start', () => {
  const cached = { replicas: 2, gpus: 8, template: { modelCacheRef: { name: weights.name } } };
  const fullFleet = [plainCluster('east', { nodes: 2, storageClassName: 'nfs' }), cache()];
  const otherCache = { template: { modelCacheRef: { name: 'other' } } };
  const failDownloads = ({ sim }) => {
    sim.cluster('east').breakPods({ image: downloadImage });
    sim.apply(cache({ name: 'other' }));
  };
  const holdDownloads = ({ sim }) => {
    sim.cluster('east').holdJobs(true);
    sim.apply(cache({ name: 'other' }));
  };
  const deleteCache = ({ sim }) => sim.delete(weights);
  const invalidPod = { container: { volumeMounts: [{ name: 'missing', mountPath: '/data' }] } };

  test.each([
    ['a deleted cache', 'a new image', deleteCache, { image: 'engine:v2' }],
    ['a deleted cache', 'a new shape', deleteCache, { gpus: 4 }],
    ['a failed cache', 'the same shape', failDownloads, otherCache],
    ['a failed cache', 'a new shape', failDownloads, { ...otherCache, gpus: 4 }],
    ['a download that never ends', 'the same shape', holdDownloads, otherCache],
    ['a download that never ends', 'a new shape', holdDownloads, { ...otherCache, gpus: 4 }],
    ['an invalid pod', 'the same shape', () => {}, invalidPod],
    ['an invalid pod', 'a new shape', () => {}, { ...invalidPod, gpus: 4 }],
  ])('%s, and %s', (_cause, _edit, prepare, edit) => {
    const story = new Story(fullFleet, { ...cached, strategy: { progressDeadlineSeconds: 200 } });
    const pods = podIds(story.sim, 'east');
    prepare(story);
    story.wait(70).forget();
    story.edit(edit).wait(300);
    expect([podIds(story.sim, 'east'), story.fewest]).toEqual([pods, 2]);
    expect(story.conditions.Stalled).toMatch(/^True/);
  });

  test.each([
    ['surges in place', { gpus: 8 }, 3],
    ['is replaced', { gpus: 8, workers: 1 }, 6],
  ])('nor for a short crash, while a replica %s', (_, shape, nodes) => {
    const story = new Story([plainCluster('east', { nodes })], { replicas: 2, ...shape });
    story.breakImage('engine:bad');
    story.edit({ image: 'engine:bad' }).wait(20).breakImage('engine:v1');
    story.wait(20).onClusters((east) => east.healPods());
    story.breakImage('engine:bad');
    expect(story.wait(loadSeconds + 20).images()).toEqual({ 'engine:v1': 2 });
  });
});

describe('replicas that are added while a rollout is stalled take the stable revision', () => {
  test.each([
    ['a surge in place that never starts', { image: 'engine:bad' }, {}],
    ['a replacement that never starts', { image: 'engine:bad', gpus: 2 }, {}],
    ['a strategy that allows no update', { image: 'engine:v2' }, { maxSurge: 0, maxUnavailable: 0 }],
    ['a cache that does not exist', { template: { modelCacheRef: { name: 'none' } } }, {}],
  ])('after %s', (_, edit, limits) => {
    const story = new Story([plainCluster('east')], {
      replicas: 2,
      strategy: { progressDeadlineSeconds: 120, ...limits },
    });
    story.breakImage('engine:bad');
    story.edit(edit).until(({ conditions }) => conditions.Stalled.startsWith('True'));
    story.edit({ replicas: 4 }).wait(loadSeconds + 200);
    expect([story.images(), story.conditions.Stalled.split('/')[0]]).toEqual([{ 'engine:v1': 4 }, 'True']);
    expect(
      story
        .edit({ image: 'engine:v3', template: {}, strategy: { maxSurge: 4 } })
        .wait(5)
        .finish()
        .images(),
    ).toEqual({ 'engine:v3': 4 });
  });
});

test('an abort does not return to a clusterSelector that no replica ever ran with', () => {
  const story = new Story([plainCluster('east')], {});
  story.edit({ template: { clusterSelector: { matchLabels: { region: 'nowhere' } } } }).wait(5);
  story.edit({ template: {}, image: 'engine:v2' }).wait(5).command('abort');
  expect(
    story
      .edit({ replicas: 2 })
      .wait(4 * loadSeconds)
      .images(),
  ).toEqual({ 'engine:v1': 2 });
});

describe('the replicas of a pool that is no longer listed', () => {
  const withPools = (...names) =>
    plainCluster('east', { nodePools: names.map((name) => ({ name, className: 'gpu8', nodeCount: 1 })) });
  const pinned = deployment({ gpus: 8 });
  const other = deployment({ name: 'other', gpus: 8 });

  test('still occupy it under its new name', () => {
    const sim = settled([withPools('old'), pinned]);
    change(sim, withPools('new'));
    change(sim, other);
    expect(conditions(sim.get(refOf(other))).ReplicasScheduled).toBe('False/InsufficientCapacity');
    expect(messageOf(sim.get(refOf(pinned)), 'Stalled')).toContain('spec.strategy.maxUnavailable to 1');
    expect(enginePods(sim, 'east').map(({ ready }) => ready)).toEqual([true]);
  });

  test('do not occupy a pool that was listed with it', () => {
    const sim = settled([withPools('old', 'new'), pinned]);
    change(sim, withPools('new'));
    sim.advance(120);
    expect(conditions(sim.get(refOf(pinned)))).toEqual(healthyDeployment);
    expect(enginePods(sim, 'east').map(({ node }) => node)).toEqual(['new-0']);
    expect(sim.get(refOf(withPools('new'))).status.gpuPools.map(({ distinctFrom }) => distinctFrom)).toEqual([
      undefined,
    ]);
  });
});
