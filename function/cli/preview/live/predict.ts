import { isDeepStrictEqual } from 'node:util';
import { kinds, servedKind } from '../../../api/kinds.ts';
import { modelDeployment } from '../../../api/model-deployment.ts';
import { modelReplica } from '../../../api/model-replica.ts';
import { conditionOf } from '../../../kube/condition.ts';
import type { KubeObject } from '../../../kube/object.ts';
import { revisionOn } from '../../../rollout/replica.ts';
import type { Pod } from '../../../simulator/cluster/pods.ts';
import type { Simulator } from '../../../simulator/simulator.ts';
import { controllerOf, refOf } from '../../../simulator/store.ts';
import { stringAt } from '../../../util/fields.ts';
import type { Manifest } from '../../input/manifests.ts';
import { identityOf, type Resource, toForest } from '../output/resources.ts';
import { summarize, titleOf } from '../output/summary.ts';
import { clusterOf, podsByReplica } from '../rollouts/pods.ts';
import type { Timeline } from '../rollouts/timeline.ts';
import type { Dump } from './dump.ts';
import { afterApply } from './kubectl.ts';
import { runToRest } from './rest.ts';
import { applyFrom, restore } from './restore.ts';
import {
  type Effect,
  effectOf,
  type Suppositions,
  type Unready,
  type Verdict,
  verdictOf,
} from './verdict.ts';

export interface Prediction {
  verdict: Verdict;
  /** Of the deployments in the verdict. */
  rollouts: Timeline[];
  /** The control plane at the end. */
  forest: Resource[];
  notices: string[];
}

interface Trial {
  simulator: Simulator;
  results: { timeline: Timeline; effect: Effect }[];
  /** The manifests that changed something, or all of them if none did. */
  edited: KubeObject[];
  notices: string[];
  /** How many pods were kept from starting. */
  sabotaged: number;
}

/** Beside ready pods, those that are stuck or loading are left out, so that giving up on them is no restart. */
function mainPods(pods: readonly Pod[]): readonly Pod[] {
  return pods.some(({ ready }) => ready) ? pods.filter(({ ready }) => ready) : pods;
}

function podUids(simulator: Simulator): Map<string, string[]> {
  const podsOf = podsByReplica(simulator);
  return new Map(
    simulator
      .list(modelReplica.kind)
      .map((replica) => [
        `${replica.metadata.namespace ?? ''}/${replica.metadata.name ?? ''}`,
        mainPods(podsOf(replica)).map(({ uid }) => uid),
      ]),
  );
}

/** Breaks the new pods of each replica whose revision its deployment didn't have before the edit. Returns how many. */
function breakNewRevisions(simulator: Simulator, dump: Dump, spared: Set<string>): number {
  const podsOf = podsByReplica(simulator);
  const doomed = simulator.list(modelReplica.kind).flatMap((replica) => {
    const before = dump.get(modelDeployment.kind, controllerOf(replica)?.name, replica.metadata.namespace);
    const known = [
      stringAt(before, 'status', 'rollout', 'revision'),
      stringAt(before, 'status', 'rollout', 'stableRevision'),
    ];
    const fresh = podsOf(replica).filter(({ uid }) => !spared.has(uid));
    for (const { uid } of fresh) spared.add(uid);
    if (fresh.length === 0 || !controllerOf(replica)) return [];
    const isNew = ![...known, ...(before ? dump.replicasOf(before).map(revisionOn) : [])].includes(
      revisionOn(replica),
    );
    return isNew ? fresh.map(({ uid }) => ({ uid, cluster: clusterOf(replica) })) : [];
  });
  for (const { uid, cluster } of doomed) simulator.cluster(cluster).breakPods({ uid });
  return doomed.length;
}

function attempt(dump: Dump, edits: readonly Manifest[], { loadSeconds, neverStarts }: Suppositions): Trial {
  let onChange = (): void => undefined;
  const { simulator, recorder, notices } = restore(dump, loadSeconds, () => {
    onChange();
  });
  const podsBefore = podUids(simulator);
  let sabotaged = 0;
  const seen = new Set([...podsBefore.values()].flat());
  if (neverStarts) {
    onChange = () => {
      sabotaged += breakNewRevisions(simulator, dump, seen);
    };
  }
  const effective = edits.filter((edit) => {
    const { kind, metadata } = edit.value;
    const before = simulator.get(refOf(edit.value));
    applyFrom(simulator, edit, afterApply(dump.get(kind, metadata.name, metadata.namespace), edit.value));
    return simulator.get(refOf(edit.value)) !== before;
  });
  const edited = (effective.length > 0 ? effective : edits).map(({ value }) => value);
  runToRest(simulator);

  const podsAfter = podUids(simulator);
  const results = recorder.timelines().map((timeline) => ({
    timeline,
    effect: effectOf(timeline, (name) => {
      const key = `${timeline.namespace}/${name}`;
      return { before: podsBefore.get(key) ?? [], after: podsAfter.get(key) ?? [] };
    }),
  }));
  return { simulator, results, edited, notices, sabotaged };
}

function isSameFate(one: Effect, other: Effect | undefined): boolean {
  const fateOf = (effect?: Effect) => [
    effect?.outcome,
    effect?.reason,
    effect?.changes,
    effect?.fewestServing,
  ];
  return isDeepStrictEqual(fateOf(one), fateOf(other));
}

/** Other deployments count only if the edit changes their fate: they may have rollouts and troubles of their own. */
function affected(trial: Trial, dump: Dump, suppositions: Suppositions): Trial['results'] {
  const identities = new Set(trial.edited.map(identityOf));
  const isEdited = ({ namespace, name }: Timeline): boolean =>
    identities.has(`${modelDeployment.kind}/${namespace}/${name}`);
  const changed = trial.results.filter(({ timeline }) => isEdited(timeline) || timeline.frames.length > 1);
  if (changed.every(({ timeline }) => isEdited(timeline))) return changed;
  const untouched = attempt(dump, [], { ...suppositions, neverStarts: false }).results.map(
    ({ effect }) => effect,
  );
  return changed.filter(
    ({ timeline, effect }) =>
      isEdited(timeline) ||
      !isSameFate(
        effect,
        untouched.find(({ namespace, name }) => namespace === effect.namespace && name === effect.name),
      ),
  );
}

function leftUnready({ simulator, edited }: Trial, dump: Dump): Unready[] {
  const isUnready = (object?: KubeObject): boolean => conditionOf(object, 'Ready')?.status === 'False';
  return edited.map(refOf).flatMap((ref) => {
    const after = simulator.get(ref);
    const isNews = isUnready(after) && !isUnready(dump.get(ref.kind, ref.name, ref.namespace));
    if (!after || !isNews || ref.kind === modelDeployment.kind) return [];
    const { reason, messages } = summarize(after);
    return [{ ...ref, reason, message: messages.join('. ') }];
  });
}

/** A forgotten namespace turns an edit into a second deployment. */
function newcomerNotices(dump: Dump, edited: readonly KubeObject[]): string[] {
  return edited
    .filter(({ kind, metadata }) => !dump.get(kind, metadata.name, metadata.namespace))
    .map((object) => {
      const { name, namespace } = object.metadata;
      const namesake = dump.list(object.kind).find(({ metadata }) => metadata.name === name);
      const hint = namesake ? `; did you mean the one in ${namesake.metadata.namespace ?? ''}?` : '';
      return `${titleOf(object)}${namespace ? ` in ${namespace}` : ''} is not in the fleet, so the edit creates it${hint}`;
    });
}

/** Applies the manifests to a copy of the fleet, and follows it until nothing more will happen. */
export function predict(dump: Dump, manifests: readonly Manifest[], suppositions: Suppositions): Prediction {
  // An edited copy of the whole dump also holds what deployments composed, which is theirs to write.
  const edits = manifests.filter(({ value }) => servedKind(value) && !dump.ownerOf(value));
  const trial = attempt(dump, edits, suppositions);
  const { simulator, edited } = trial;
  const results = affected(trial, dump, suppositions);

  const isIdleSupposition = suppositions.neverStarts && trial.sabotaged === 0;
  return {
    verdict: verdictOf(
      suppositions,
      results.map(({ effect }) => effect),
      leftUnready(trial, dump),
    ),
    rollouts: results.map(({ timeline }) => timeline),
    forest: toForest(
      kinds.flatMap(({ kind }) => simulator.list(kind)),
      (composite) => simulator.composed(refOf(composite)).values(),
    ),
    notices: [
      ...newcomerNotices(dump, edited),
      ...trial.notices,
      ...(isIdleSupposition
        ? ['--never-starts changes nothing: the edit starts no pod of a new revision']
        : []),
    ],
  };
}
