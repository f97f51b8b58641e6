/** The ResourceClaimTemplates through which an engine's pods get their devices from Dynamic Resource Allocation. */
import type { DeviceRequest, Engine, Member } from '../api/model-replica.ts';
import { dnsLabel, fitName } from '../kube/names.ts';
import type { Fields } from '../util/fields.ts';
import { claimKey } from './keys.ts';
import { claimTemplateName } from './names.ts';
import { keptName, type KeyedManifest, type Replica } from './replica.ts';

const kind = 'ResourceClaimTemplate';

/** The template that a member's pods claim their devices through. */
export function claimTemplateOf(replica: Replica, engine: Engine, { role }: Member): string {
  const name = claimTemplateName(replica.name, engine.name, role);
  return keptName(replica, claimKey(engine.name, role), kind, name);
}

function request({ name, deviceClassName, count, selectors = [] }: DeviceRequest): Fields {
  const expressions = selectors.map(({ cel }) => ({ cel: { expression: cel } }));
  return {
    name: fitName(name, dnsLabel),
    exactly: { deviceClassName, count, ...(expressions.length > 0 && { selectors: expressions }) },
  };
}

export function claimTemplates(replica: Replica, engine: Engine, namespace: string): KeyedManifest[] {
  return engine.members.flatMap((member): KeyedManifest[] => {
    if (!member.deviceRequests) return [];
    const manifest = {
      apiVersion: 'resource.k8s.io/v1',
      kind,
      metadata: { name: claimTemplateOf(replica, engine, member), namespace },
      spec: { spec: { devices: { requests: member.deviceRequests.map(request) } } },
    };
    return [[claimKey(engine.name, member.role), manifest]];
  });
}
