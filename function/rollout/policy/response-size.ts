/** Keeps a deployment's replicas within the size of response that Crossplane accepts. */
import type { ModelDeploymentSpec, ReplicaTemplate } from '../../api/model-deployment.ts';
import { describeBytes, maxResponseBytes, structBytes } from '../../composition/response-size.ts';
import type { Finding } from '../../conditions/finding.ts';
import { plural } from '../../conditions/message.ts';
import type { Rejection } from '../../scheduling/rejection.ts';
import { perObject } from '../../util/memo.ts';

/** What replicas may take of a response. The rest is for the rollout's state, status and requirements. */
export const replicasBudget = maxResponseBytes - 2 ** 20;

/** A deployment that places replicas is sent every team's on those clusters, so one huge template would slow them all. */
const maxTemplateBytes = 128 * 1024;

/** A replica's metadata and placement, its endpoint, and its line in status. */
const overheadBytes = 2048;

/** Every response repeats the template once for each replica. */
export const bytesPerReplica = perObject(
  (template: ReplicaTemplate) => structBytes(template) + overheadBytes,
);

const fix = 'move long values from spec.template to a ConfigMap';

export const responseFull: Rejection = {
  category: 'capacity',
  cause: `no room for another replica in Crossplane's ${describeBytes(maxResponseBytes)} response`,
  fix: `lower spec.replicas or ${fix}`,
};

/** Refuses a spec that could never be carried out, before any replica has changed. */
export function tooLargeToCompose({ replicas, template }: ModelDeploymentSpec): Finding | undefined {
  const each = bytesPerReplica(template);
  const templateBytes = each - overheadBytes;
  if (replicas > 0 && templateBytes > maxTemplateBytes) {
    const message = `spec.template: it takes ${describeBytes(templateBytes)}, and the limit is ${describeBytes(maxTemplateBytes)}. To fix: ${fix}`;
    return { reason: 'InvalidSpec', message };
  }
  if (replicas * each <= replicasBudget) return undefined;
  const message =
    `spec.replicas: ${plural(replicas, 'replica')} of ${describeBytes(each)} would take ${describeBytes(replicas * each)}, ` +
    `and Crossplane's ${describeBytes(maxResponseBytes)} response has room for ${describeBytes(replicasBudget)}. ` +
    `Lower it to ${Math.floor(replicasBudget / each)}, or ${fix}`;
  return { reason: 'InvalidSpec', message };
}
