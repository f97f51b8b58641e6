import type { KubeObject } from '../../kube/object.ts';
import {
  counter,
  countsAreFull,
  countsAreFullQuery,
  describeReady,
  describeShortfall,
  readyOrAvailable,
  wantedCopies,
} from '../counters.ts';
import { isCurrentQuery, whyNotCurrent } from '../generation.ts';
import { statusQuery } from '../query.ts';
import type { Rule, Verdict } from '../verdict.ts';

const fullCounters = ['availableReplicas'] as const;

/** It has no revisions, so every pod counts as updated. */
function judge(object: KubeObject): Verdict {
  const copies = {
    wanted: wantedCopies(object),
    ready: readyOrAvailable(object),
    updated: counter(object, 'replicas'),
  };
  const facts = { serving: copies.ready > 0, copies };
  const notCurrent = whyNotCurrent(object);
  if (notCurrent) return { ...facts, ...notCurrent };
  if (countsAreFull(object, fullCounters)) return { ...facts, phase: 'ready', message: '' };
  return {
    ...facts,
    phase: copies.updated > copies.wanted ? 'rollingOut' : 'starting',
    message: [describeReady(copies), ...describeShortfall(object, copies)].join('; '),
  };
}

export const replicaSet: Rule = {
  group: 'apps',
  kind: 'ReplicaSet',
  role: 'server',
  query: statusQuery(isCurrentQuery, countsAreFullQuery(fullCounters)),
  judge,
};
