import { runFunction } from '../../function/pipeline/run-function.ts';
import { cluster } from '../support/fleets.js';
import { deployment } from '../support/manifests.js';
import { conditions, healthyDeployment, messageOf, podIds } from '../support/world.js';
import { drainTaint, Story } from './story.js';

const drained = (name, drain, options) => cluster(name, { taints: drainTaint, drain, ...options });
const east = { kind: 'InferenceCluster', name: 'east' };
/** Clusters are not watched, so a settled deployment takes up to this long to see an edit. */
const poll = 60;

describe('a drain', () => {
  test('with room loses no capacity, even if loading outlasts the grace period', () => {
    const story = new Story([cluster('east'), cluster('west')], { replicas: 4, strategy: { maxSurge: 0 } });
    story.sim.apply(drained('east', { gracePeriodSeconds: 10 }));
    story.untilReason('Progressing', 'Draining', poll);
    story.finish().wait(poll);
    expect(story).toMatchObject({ fewest: 4, misrouted: new Set(), conditions: healthyDeployment });
    expect(story.homes()).toEqual(['west', 'west', 'west', 'west']);
    expect(story.sim.get(east).status.replicas).toBe(0);
  });

  test('without room says so at once, and evicts one at a time after the grace period', () => {
    const story = new Story([cluster('east', { nodes: 2 }), cluster('west')], { replicas: 3, gpus: 8 });
    story.sim.apply(drained('east', { gracePeriodSeconds: 600 }, { nodes: 2 }));
    story.untilReason('ReplicasScheduled', 'InsufficientCapacity', poll);
    expect(messageOf(story.deployment, 'ReplicasScheduled')).toMatch(
      /^Scheduled 1 of 3 replicas .*maintenance:NoExecute \(east\)/,
    );
    expect(story.wait(590).fewest).toBe(3);
    story.until(({ fewest }) => fewest === 2, 30);
    expect(story.until(({ fewest }) => fewest === 1, 100)).toBeGreaterThanOrEqual(60);
    expect(story.wait(100).homes()).toEqual(['west']);
    expect(story).toMatchObject({
      misrouted: new Set(),
      conditions: { Ready: 'False', ReplicasServing: 'True/Serving' },
    });
  });

  test('keeps the last serving replica, unless it is forced', () => {
    const story = new Story([cluster('east')], { replicas: 2 });
    story.sim.apply(drained('east'));
    story.untilReason('Stalled', 'DrainBlocked', 900);
    expect(story.wait(3000)).toMatchObject({ fewest: 1, conditions: { Stalled: 'True/DrainBlocked' } });
    expect(messageOf(story.deployment, 'Stalled')).toContain('set spec.drain.force on InferenceCluster east');

    story.sim.gateway.pause(true);
    story.sim.apply(drained('east', { force: true }));
    expect(story.wait(100).replicas()).toEqual([]);
  });

  test.each([
    [false, ['east']],
    [true, []],
  ])('with force %s, a toleration leaves replicas on %j', (force, homes) => {
    const story = new Story([cluster('east')], { template: { tolerations: [{ operator: 'Exists' }] } });
    story.sim.apply(drained('east', { force, gracePeriodSeconds: 0 }));
    expect(story.wait(200).homes()).toEqual(homes);
  });

  test.each([
    ['in the grace period', [cluster('east')], 300],
    ['while the replacements load', [cluster('east'), cluster('west', { taints: drainTaint })], 70],
  ])('is cancelled by removing the taint %s', (_, fleet, seconds) => {
    const story = new Story(fleet, { replicas: 2 });
    const pods = podIds(story.sim, 'east');
    story.sim.apply(drained('east'), ...fleet.slice(1).map(({ metadata }) => cluster(metadata.name)));
    story.wait(seconds).sim.apply(cluster('east'));
    expect(story.wait(1000)).toMatchObject({ fewest: 2, conditions: healthyDeployment });
    expect(podIds(story.sim, 'east')).toEqual(pods);
  });
});

describe('a cluster that goes dark', () => {
  const fleet = [cluster('east'), cluster('west')];

  test('has its replicas replaced after failoverAfterSeconds, and the surplus retires when it returns', () => {
    const story = new Story(fleet, { replicas: 2 });
    story.sim.cluster('east').setReachable(false);
    story.untilReason('ReplicasReady', 'Degraded');
    expect(story.until(() => story.replicas().length === 3)).toBeGreaterThanOrEqual(299);
    story.wait(1000);
    expect(story.homes()).toEqual(['east', 'west', 'west']);
    expect(story.conditions).toEqual(healthyDeployment);
    expect([...story.sim.traffic(story.deployment.metadata).values()]).toEqual([0.5, 0.5]);

    story.sim.cluster('east').setReachable(true);
    story.wait(300);
    expect(story.homes()).toEqual(['west', 'west']);
    expect(story).toMatchObject({ fewest: 2, conditions: healthyDeployment });
  });

  test('keeps its replicas through a shorter outage', () => {
    const story = new Story(fleet, { replicas: 2 });
    story.sim.cluster('east').setReachable(false);
    story.wait(200).sim.cluster('east').setReachable(true);
    expect(story.wait(600)).toMatchObject({ most: 2, conditions: healthyDeployment });
  });

  test('with every other loses nothing, even to a new template', () => {
    const story = new Story(fleet, { replicas: 2 });
    const specs = () => story.replicas().map(({ spec }) => spec);
    const before = specs();
    story.onClusters((each) => each.setReachable(false));
    story.wait(120).edit({ image: 'engine:v2' }).wait(3000);
    expect(specs()).toEqual(before);
    expect(story).toMatchObject({ fewest: 2, conditions: { ReplicasServing: 'Unknown/ClusterUnreachable' } });

    story.onClusters((each) => each.setReachable(true));
    expect(story.finish().images()).toEqual({ 'engine:v2': 2 });
    expect(story.fewest).toBe(2);
  });
});

test('of two deployments that take the last devices together, the later one moves', () => {
  let blind = true;
  const hideReplicas = (answers) =>
    Object.fromEntries(
      Object.entries(answers).map(([key, answer]) => [
        key,
        blind && key.includes('ModelReplica') ? { items: [] } : answer,
      ]),
    );
  const run = (request, now) =>
    runFunction({ ...request, requiredResources: hideReplicas(request.requiredResources) }, now);
  const story = new Story([cluster('east'), cluster('west')], { replicas: 0, gpus: 8 }, { run });
  story.edit({ replicas: 1 }).sim.apply(deployment({ name: 'other', gpus: 8 }));
  const homes = () => story.sim.list('ModelReplica').map(({ spec }) => spec.clusterName);
  story.wait(1);
  expect(homes()).toEqual(['east', 'east']);

  blind = false;
  story.wait(300);
  expect(homes()).toEqual(['east', 'west']);
  expect(story.sim.list('ModelDeployment').map(conditions)).toEqual([healthyDeployment, healthyDeployment]);
});
