import { annotation } from '../../../api/labels.ts';
import type { KubeObject } from '../../../kube/object.ts';
import { healthOf } from '../../../rollout/observe/health.ts';
import { revisionOn } from '../../../rollout/replica-spec.ts';
import { readState } from '../../../rollout/state/stored.ts';
import { at, fieldsAt, listAt, stringAt } from '../../../util/fields.ts';
import type { Dump } from './dump.ts';

/** Whether the replica's workloads are in a rolling update, so that old pods still answer while new ones start. */
export function isUpdatingInPlace(replica: KubeObject): boolean {
  const { down, moving } = healthOf(replica);
  return (
    !down && moving === 'RollingOut' && listAt(replica.spec, 'engines').some((each) => at(each, 'strategy'))
  );
}

function withUnknownImage(template: unknown): unknown {
  const containers = listAt(template, 'spec', 'containers').map((each) => ({
    ...fieldsAt(each),
    image: 'unknown',
  }));
  return { ...fieldsAt(template), spec: { ...fieldsAt(template, 'spec'), containers } };
}

/**
 * The replica as it was before its in-place update. A dump doesn't hold the old pods' spec, so they are assumed to run
 * the stable revision's template.
 */
export function beforeInPlaceUpdate(dump: Dump, deployment: KubeObject, replica: KubeObject): KubeObject {
  const configMap = dump.stateOf(deployment);
  const stored = (configMap && readState(configMap))?.stable;
  const stable = stored?.revision === revisionOn(replica) ? undefined : stored;
  const engines = listAt(replica.spec, 'engines').map((engine) => {
    if (!at(engine, 'strategy')) return engine;
    const old = stable?.template?.spec.engines.find(({ name }) => name === stringAt(engine, 'name'));
    const members = listAt(engine, 'members').map((member, position) => ({
      ...fieldsAt(member),
      template: old?.members[position]?.template ?? withUnknownImage(at(member, 'template')),
    }));
    return { ...fieldsAt(engine), members };
  });
  const annotations = {
    ...replica.metadata.annotations,
    [annotation.revision]: stable?.revision ?? 'unknown',
  };
  return {
    ...replica,
    metadata: { ...replica.metadata, annotations },
    spec: { ...fieldsAt(replica.spec), engines },
  };
}
