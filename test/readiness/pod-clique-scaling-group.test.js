import { groupRunsSetRevision } from '../../function/readiness/kinds/pod-clique-scaling-group.ts';
import { podCliqueSet, scalingGroup } from './objects.js';

test.each([
  ['new', 'new', true],
  ['new', 'old', false],
  ['new', undefined, true],
  [undefined, 'old', true],
])('with the set on %s and the group on %s, groupRunsSetRevision is %s', (setHash, groupHash, expected) => {
  const set = podCliqueSet({ status: { currentGenerationHash: setHash } });
  const group = scalingGroup({ status: { currentPodCliqueSetGenerationHash: groupHash } });
  expect(groupRunsSetRevision(set, group)).toBe(expected);
});
