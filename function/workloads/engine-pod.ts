import { label } from '../api/labels.ts';
import { fitName, labelValue } from '../kube/names.ts';
import type { Labels } from '../kube/object.ts';
import { type Fields, unlessEmpty, withoutUndefined } from '../util/fields.ts';
import { claimTemplateOf } from './device-claims.ts';
import { deviceClaim, podContainers, type PodContext } from './engine-container.ts';
import { serves } from './engine-flags.ts';
import { addedVolumes } from './engine-volumes.ts';
import { phaseLabel, pickerSuffix, servingLabels } from './names.ts';
import { userPodSpec } from './user-pod.ts';

export interface Pod {
  metadata?: { labels?: Labels; annotations?: Labels };
  spec: Fields;
}

const gpuToleration = { key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule' };
const controllerLabelPrefixes = ['leaderworkerset.sigs.k8s.io/', 'grove.io/'];

/** Whether a label would make a pod look like some replica's endpoint picker, or like a member of another gang. */
function isReserved([key, value]: [string, string]): boolean {
  if (key === 'app') return value.endsWith(pickerSuffix);
  return controllerLabelPrefixes.some((prefix) => key.startsWith(prefix));
}

export function withoutReserved(labels: Labels): Labels {
  return Object.fromEntries(Object.entries(labels).filter((entry) => !isReserved(entry)));
}

function podLabels({ replica, engine, member }: PodContext, workloadLabels: Labels): Labels {
  const prefillDecodeLabels = engine.phase && {
    app: fitName(replica.name, labelValue),
    'llm-d.ai/inference-serving': 'true',
    [phaseLabel]: engine.phase.toLowerCase(),
  };
  return withoutReserved({
    ...member.template.metadata?.labels,
    ...(serves(member) && { ...prefillDecodeLabels, ...servingLabels(replica.name) }),
    ...workloadLabels,
  });
}

/** One member's pod template, with the labels that its kind of workload adds. */
export function enginePod(context: PodContext, workloadLabels: Labels = {}): Pod {
  const { replica, engine, member } = context;
  const metadata = withoutUndefined({
    labels: unlessEmpty(podLabels(context, workloadLabels)),
    annotations: unlessEmpty(member.template.metadata?.annotations ?? {}),
  });
  const settings = member.template.spec;
  const spec = withoutUndefined({
    ...(settings && userPodSpec(settings)),
    containers: podContainers(context),
    volumes: [...addedVolumes(context), ...(settings?.volumes ?? [])],
    nodeSelector: { [label.pool]: member.nodePoolName },
    tolerations: [gpuToleration, ...(settings?.tolerations ?? [])],
    resourceClaims: member.deviceRequests && [
      { name: deviceClaim, resourceClaimTemplateName: claimTemplateOf(replica, engine, member) },
    ],
  });
  return withoutUndefined({ metadata: unlessEmpty(metadata), spec });
}
