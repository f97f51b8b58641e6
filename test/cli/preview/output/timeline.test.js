import { formatTimeline } from '../../../../function/cli/preview/output/timeline.ts';

const replica = (name, revision, state, next) => ({ name, cluster: 'east', revision, state, next });
const frame = (seconds, reason, replicas, more) => ({
  seconds,
  reason,
  stalled: false,
  wanted: 2,
  serving: replicas.filter(({ state }) => state === 'serving').length,
  replicas,
  ...more,
});
const traffic = (revisions, errors = 0) => ({
  traffic: { service: 'front', revisions, elsewhere: 0, errors },
});
const draw = (...frames) =>
  formatTimeline({
    name: 'chat',
    namespace: 'team',
    revisions: [
      { revision: 'old', images: ['engine:v1'] },
      { revision: 'new', images: ['engine:v2'] },
    ],
    frames,
  }).split('\n');

test('gives each replica a column, and prints what changes', () => {
  const stall = (message) => ({ stalled: true, message, ...traffic({ old: 99.5 }, 0.5) });
  const stuck = [replica('a', 'old', 'serving', 'new')];
  expect(
    draw(
      frame(
        0,
        'Complete',
        [replica('a', 'old', 'serving'), replica('b', 'old', 'serving')],
        traffic({ old: 100 }),
      ),
      frame(65, 'RollingOut', [...stuck, replica('b', 'old', 'withdrawn')], traffic({ old: 100 })),
      frame(600, 'RolloutBlocked', stuck, stall('No room')),
      frame(610, 'RolloutBlocked', stuck, stall('Still no room')),
    ),
  ).toEqual([
    'ModelDeployment/chat in team, behind ModelService/front',
    '  A is revision old, engine:v1',
    '  B is revision new, engine:v2',
    '',
    '                                                 a            b',
    ' TIME  SERVING  STATUS      TRAFFIC              on east      on east',
    ' 0:00  2 of 2   Complete    A 100%               A serving    A serving',
    ' 1:05  1 of 2   RollingOut                       A→B serving  A withdrawn',
    '10:00  1 of 2   Stalled     A 99.5% errors 0.5%  │            gone',
    '       » RolloutBlocked: No room',
  ]);
});

test('lists the changes when the replicas do not fit across the page', () => {
  const many = Array.from({ length: 12 }, (_, index) => replica(`r${index}`, 'old', 'serving'));
  expect(
    draw(
      frame(0, 'Complete', many),
      frame(9, 'RollingOut', [replica('r0', 'new', 'loading'), ...many.slice(2)]),
    ).slice(4),
  ).toEqual([
    'TIME  SERVING  STATUS      REPLICAS',
    '0:00  12 of 2  Complete    A serving on east: r0, r1 and 10 more',
    '0:09  10 of 2  RollingOut  B loading on east: r0',
    '                           gone on east: r1',
  ]);
});
