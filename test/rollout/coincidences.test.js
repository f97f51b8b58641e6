/** Changes and faults that meet part way through one another. */
import { stages } from '../../function/rollout/stages.ts';
import { cluster, fullFleet, gang } from '../support/fleets.js';
import { healthyDeployment, messageOf, stageConditions } from '../support/world.js';
import { loadSeconds, Story } from './story.js';

test('an old replica that has lost its traffic for a restart keeps its turn when another is surplus', () => {
  const story = new Story(fullFleet, { ...gang, strategy: { maxSurge: 0 } });
  story.breakImage('engine:v2');
  story.edit({ image: 'engine:v2' }).wait(100);
  story.edit({ replicas: 2 }).wait(200);
  expect(story).toMatchObject({ fewest: 1, misrouted: new Set() });
  expect(story.edit({ image: 'engine:v3' }).finish().images()).toEqual({ 'engine:v3': 2 });
});

test('room that two replicas are making for a canary is not refilled when one of them is down', () => {
  const strategy = { maxUnavailable: 2, canary: { steps: [{ setWeight: 50 }, { pause: {} }] } };
  const story = new Story([cluster('east')], { replicas: 2, gpus: 4, strategy });
  story.sim.cluster('east').breakPods({ count: 1 });
  story.edit({ image: 'engine:v2', gpus: 8 }).wait(300);
  expect(story.images()).toEqual({ 'engine:v2': 1 });
});

test('room that two replicas are making for a canary is not refilled when one of them goes first', () => {
  const strategy = { maxUnavailable: 2, canary: { steps: [{ setWeight: 50 }, { pause: {} }] } };
  const story = new Story([cluster('east')], { replicas: 1, gpus: 4, strategy });
  // The second replica comes up, and goes without ever having had traffic, while the first still drains.
  story.edit({ replicas: 2 }).wait(loadSeconds - 10);
  story.edit({ image: 'engine:v2', gpus: 8 }).wait(20);
  expect(story.replicas()).toHaveLength(1);
  expect(story.wait(300).images()).toEqual({ 'engine:v2': 1 });
});

test('a replica drains in full after the route drops it, when a scale to zero is taken back', () => {
  const story = new Story([cluster('east')], { replicas: 2 });
  story.sim.gateway.pause(true);
  story.edit({ replicas: 0 }).wait(30).edit({ replicas: 1 }).wait(60);
  story.sim.gateway.pause(false);
  story.until(({ sim }) => sim.traffic(story.deployment.metadata).size === 1);
  expect(story.until(() => story.replicas().length === 1)).toBeGreaterThanOrEqual(60);
});

test('an old replica on a dark cluster keeps a rollout open until the route has dropped it', () => {
  const story = new Story([cluster('east'), cluster('west')], {
    gpus: 8,
    strategy: { failoverAfterSeconds: 0 },
  });
  story.edit({ image: 'engine:v2' }).until(({ sim }) => sim.traffic(story.deployment.metadata).size === 2);
  story.sim.gateway.pause(true);
  story.sim.cluster('east').setReachable(false);
  story.wait(200);
  expect(story.shares()).toEqual({ 'engine:v1': 50, 'engine:v2': 50 });
  expect(story.conditions).toMatchObject({ Ready: 'False', Progressing: 'True/RollingOut' });
  story.untilReason('Stalled', 'ProgressDeadlineExceeded');
  expect(messageOf(story.deployment, 'Stalled')).toContain('ModelService chat');

  story.sim.gateway.pause(false);
  expect(story.wait(30).shares()).toEqual({ 'engine:v2': 100 });
  expect(story.conditions).toEqual(healthyDeployment);
});

test.each(['verification', 'pause', 'steps', 'promotion'])('an error in the stage %s is reported', (name) => {
  const story = new Story([cluster('east')], {});
  const stage = stages.find((each) => each.name === name);
  const { run } = stage;
  stage.run = () => {
    throw new Error('a bug');
  };
  try {
    story.wait(60);
  } finally {
    stage.run = run;
  }
  expect(stageConditions(story.deployment).ActuationSucceeded).toBe('False/InternalError');
  expect(story.sim.events.at(-1)).toMatchObject({ type: 'Warning', reason: 'InternalError' });
});

test('a surplus replica that has the new spec but still runs old pods keeps Ready False', () => {
  const story = new Story([cluster('east'), cluster('west')], {});
  story.sim.cluster('east').setReachable(false);
  story.sim.gateway.pause(true);
  story.edit({ image: 'engine:v2' }).wait(500);
  expect(story.images()).toEqual({ 'engine:v1': 1, 'engine:v2': 1 });
  expect(story.shares()).toEqual({ 'engine:v1': 100 });
  expect(story.conditions.Ready).toBe('False');

  story.sim.gateway.pause(false);
  expect(story.wait(30).shares()).toEqual({ 'engine:v2': 100 });
  expect(story.conditions).toEqual(healthyDeployment);
});
