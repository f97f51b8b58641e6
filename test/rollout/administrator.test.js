/** Nothing that a tenant writes can keep an administrator from emptying a cluster. */
import { chat, conditions, enginePods, healthyDeployment } from '../support/world.js';
import { drainTaint, plainCluster, Story } from './story.js';

const east = { kind: 'InferenceCluster', name: 'east' };
const gracePeriodSeconds = 30;
const forced = plainCluster('east', { taints: drainTaint, drain: { force: true, gracePeriodSeconds } });
/** How late a step may be: a deployment that is not settled looks again this often. */
const lag = 15;

describe('a forced drain takes the traffic two minutes after its grace period, and the pods after five', () => {
  test.each([
    ['a selector that does not compile', (story) => story.edit({ cel: 'device.capacity[' })],
    ['a template that is too large', (story) => story.edit({ container: { args: ['x'.repeat(140_000)] } })],
    ['a drain that never ends', (story) => story.edit({ strategy: { drainSeconds: 2_000_000_000 } })],
    [
      'replacements that never start, and no deadline',
      (story) => {
        story.sim.cluster('west').breakPods({ image: 'engine:v1' });
        story.edit({ strategy: { progressDeadlineSeconds: 2_000_000_000 } });
      },
    ],
  ])('despite %s', (_, obstruct) => {
    const story = new Story([plainCluster('east')], { replicas: 2 });
    const leaving = story.replicas().map(({ metadata }) => metadata.name);
    story.sim.apply(plainCluster('west'));
    obstruct(story);
    story.sim.apply(forced);
    story.wait(gracePeriodSeconds + 120 + 2 * lag);
    expect(leaving.filter((name) => story.sim.traffic(chat).has(name))).toEqual([]);
    expect(enginePods(story.sim, 'east')).toHaveLength(2);
    story.wait(180 - lag);
    expect([enginePods(story.sim, 'east'), story.homes().includes('east')]).toEqual([[], false]);
    expect(story.wait(60).sim.get(east).status.replicas).toBe(0);
  });

  test('despite a deployment that Crossplane does not reconcile', () => {
    const story = new Story([plainCluster('east')], {});
    // The simulator leaves alone a composite that is applied with a status.
    const { apiVersion, kind, metadata, spec, status } = story.deployment;
    story.sim.apply(
      { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace }, spec, status },
      forced,
    );
    story.wait(gracePeriodSeconds + 300 + 65);
    expect(enginePods(story.sim, 'east')).toEqual([]);
    expect(story.replicas().map((replica) => conditions(replica).ModelAccepted)).toEqual(['False/Evicted']);
    expect(story.wait(60).sim.get(east).status.replicas).toBe(0);

    story.sim.apply(plainCluster('east'));
    expect(story.edit({}).wait(20).finish().conditions).toEqual(healthyDeployment);
  });
});

test('a forced drain that is cancelled gives the traffic back, even to a deployment that holds', () => {
  const story = new Story([plainCluster('east')], {}).edit({ cel: 'device.capacity[' });
  story.sim.apply(forced);
  expect(story.wait(gracePeriodSeconds + 120 + 2 * lag).shares()).toEqual({});
  story.sim.apply(plainCluster('east'));
  expect(story.wait(2 * lag).shares()).toEqual({ 'engine:v1': 100 });
});

test('a deletion of a cluster that was refused does not happen when its last replica leaves', () => {
  const story = new Story([plainCluster('east')], {});
  expect(() => story.sim.delete(east)).toThrow('is in use');
  story.edit({ replicas: 0 }).wait(300);
  expect(story.sim.get(east).status.replicas).toBe(0);
  story.sim.delete(east);
  expect(story.wait(60).sim.get(east)).toBeUndefined();
});
