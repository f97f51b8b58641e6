import { cluster, fullFleet, gang, roomyFleet } from '../support/fleets.js';
import { service } from '../support/manifests.js';
import { healthyDeployment, messageOf, stageConditions } from '../support/world.js';
import { Story } from './story.js';

const steps = [{ setWeight: 10 }, { pause: { duration: '10m' } }, { setWeight: 50 }, { pause: {} }];
const roomy = [cluster('east'), cluster('west')];
const abortAfter300 = { progressDeadlineSeconds: 300, progressDeadlineAbort: true };

function canary(strategy, fleet = roomy, options = { replicas: 4 }) {
  return new Story(fleet, { ...options, strategy: { canary: { steps }, ...strategy } });
}

function atStep(step) {
  return ({ deployment }) => deployment.status.rollout.step === step;
}

test('a canary takes each weight in turn, and stable shrinks only behind it', () => {
  const story = canary(abortAfter300).edit({ image: 'engine:v2' });
  story.until(atStep(1));
  expect(story.wait(590).shares()).toEqual({ 'engine:v1': 90, 'engine:v2': 10 });
  expect(story.images()).toEqual({ 'engine:v1': 4, 'engine:v2': 1 });
  expect(story.conditions).toMatchObject({ Progressing: 'False/Paused', Stalled: 'False/NotStalled' });
  expect(story.peakShare['engine:v2']).toBe(10);

  story.until(atStep(3));
  expect(story.wait(4000).shares()).toEqual({ 'engine:v1': 50, 'engine:v2': 50 });
  expect(story.images()).toEqual({ 'engine:v1': 2, 'engine:v2': 2 });
  expect(story.deployment.status.rollout).toMatchObject({ step: 3, weight: 50 });
  expect(messageOf(story.deployment, 'Progressing')).toBe(
    'Canary step 3 holds weight 50 until the annotation modelplane.ai/promote gets a new value',
  );

  story.command('promote').finish();
  expect(story).toMatchObject({ fewest: 4, misrouted: new Set(), conditions: healthyDeployment });
  expect(story.images()).toEqual({ 'engine:v2': 4 });
});

test('on a full fleet one stable replica makes room for the canary', () => {
  const story = canary({}, fullFleet, gang).edit({ image: 'engine:v2' });
  story.until(atStep(1));
  expect(story.images()).toEqual({ 'engine:v1': 2, 'engine:v2': 1 });
  expect(story.shares()).toEqual({ 'engine:v1': 90, 'engine:v2': 10 });
  story.until(atStep(3));
  story.command('promote').finish();
  expect(story).toMatchObject({ fewest: 2, misrouted: new Set(), conditions: healthyDeployment });
});

test('each value of promote ends one pause, and none is kept for later', () => {
  const story = canary({ canary: { steps: [{ setWeight: 25 }, { pause: {} }, { pause: {} }] } });
  story.edit({ image: 'engine:v2' }).command('promote', 'too-early').wait(600);
  expect(story.deployment.status.rollout.step).toBe(1);
  expect(story.command('promote', 'now').wait(600).deployment.status.rollout.step).toBe(2);
});

test('after the state is lost it starts at step 0, and an annotation that is there does nothing', () => {
  const story = canary({
    canary: { steps: [{ setWeight: 25 }, { pause: {} }, { setWeight: 50 }, { pause: {} }] },
  });
  story.edit({ image: 'engine:v2' }).until(atStep(1));
  story.command('promote').until(atStep(3));
  story.wait(200).eraseState();
  story.wait(600);
  expect(story.deployment.status.rollout).toEqual({ revision: expect.any(String), step: 1, weight: 25 });
  expect(story.fewest).toBe(4);
});

test('replicas added during a canary take the stable revision', () => {
  const story = canary().edit({ image: 'engine:v2' });
  story.until(atStep(1));
  expect(story.edit({ replicas: 7 }).wait(200).images()).toEqual({ 'engine:v1': 7, 'engine:v2': 1 });
  expect(story.shares()).toEqual({ 'engine:v1': 90, 'engine:v2': 10 });
});

test('a canary that stops serving gets no traffic, and its step does not end', () => {
  const story = canary().edit({ image: 'engine:v2' });
  story.until(atStep(1));
  story.breakImage('engine:v2');
  expect(story.wait(15).shares()).toEqual({ 'engine:v1': 100 });
  expect(story.wait(700).deployment.status.rollout.step).toBe(1);
  story.untilReason('Stalled', 'ProgressDeadlineExceeded');
});

test.each([
  ['with room', roomy, { replicas: 4 }, 1, 4],
  ['with room, half way', roomy, { replicas: 4 }, 3, 3],
  ['on a full fleet', fullFleet, gang, 1, 2],
  ['on a full fleet, half way', fullFleet, gang, 3, 2],
])('an abort %s returns the traffic within the budget', (_, fleet, options, step, fewest) => {
  const story = canary({}, fleet, options).edit({ image: 'engine:v2' });
  story.until(atStep(step));
  story.wait(200).command('abort').wait(30);
  if (step === 1) expect(story.shares()).toEqual({ 'engine:v1': 100 });
  expect(story.wait(900).images()).toEqual({ 'engine:v1': options.replicas });
  expect(story).toMatchObject({
    fewest,
    misrouted: new Set(),
    conditions: { Stalled: 'True/RolloutAborted' },
  });

  expect(story.edit({ image: 'engine:v1' }).finish().conditions).toEqual(healthyDeployment);
});

describe('a Gateway that accepts no new weights', () => {
  test.each([
    ['the first', 0, { 'engine:v1': 4, 'engine:v2': 1 }],
    ['the last', 3, { 'engine:v1': 2, 'engine:v2': 4 }],
  ])('at %s step promotes nothing, and the deadline still aborts', (_, step, images) => {
    const story = canary(abortAfter300).edit({ image: 'engine:v2' });
    const { stableRevision } = story.deployment.status.rollout;
    story.until(atStep(step));
    if (step > 0) story.wait(200).command('promote').wait(1);
    story.sim.gateway.pause(true);

    story.wait(250);
    expect(stageConditions(story.deployment).TrafficRoutingApplied).toBe('False/WaitingForRouting');
    expect(story.images()).toEqual(images);
    story.untilReason('Stalled', 'RolloutAborted', 200);
    expect(messageOf(story.deployment, 'Stalled')).toContain('ModelService chat has not had the weight of');
    expect(story.deployment.status.rollout.stableRevision).toBe(stableRevision);

    story.sim.gateway.pause(false);
    expect(story.wait(900).images()).toEqual({ 'engine:v1': 4 });
    expect(story.misrouted).toEqual(new Set());
  });

  test('holds a retirement, and is named at the deadline', () => {
    const story = new Story(roomyFleet, gang);
    story.sim.gateway.pause(true);
    story.edit({ replicas: 2 }).untilReason('Stalled', 'ProgressDeadlineExceeded');
    expect(messageOf(story.deployment, 'Stalled')).toContain('ModelService chat');
    expect(story.images()).toEqual({ 'engine:v1': 3 });
    expect(story.edit({ replicas: 0 }).wait(70).replicas()).toEqual([]);
  });

  test('matters only if its service selects the deployment', () => {
    const story = canary({ canary: { steps: [{ setWeight: 50 }] } });
    story.sim.apply(service({ entries: ['another'] }));
    story.sim.gateway.pause(true);
    expect(story.edit({ image: 'engine:v2' }).finish().images()).toEqual({ 'engine:v2': 4 });
  });
});
