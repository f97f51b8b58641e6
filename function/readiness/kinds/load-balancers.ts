/** Services and Ingresses report an address and nothing else: no generation, and nothing of their backends. */
import type { KubeObject } from '../../kube/object.ts';
import { listAt, stringAt } from '../../util/fields.ts';
import { isFilled, statusQuery, valueOr, whenever } from '../query.ts';
import type { Rule, Verdict } from '../verdict.ts';

const ready: Verdict = { phase: 'ready', serving: true, message: '' };

function judgeAddress({ status }: KubeObject): Verdict {
  return listAt(status, 'loadBalancer', 'ingress').length > 0
    ? ready
    : { phase: 'starting', serving: false, message: 'its load balancer has no address yet' };
}

const hasAddressQuery = statusQuery(isFilled('object.status.loadBalancer.ingress'));

export const service: Rule = {
  group: '',
  kind: 'Service',
  role: 'part',
  query: whenever(`${valueOr('object.spec.type', '""')} == "LoadBalancer"`, `(${hasAddressQuery})`),
  judge: (object) => (stringAt(object.spec, 'type') === 'LoadBalancer' ? judgeAddress(object) : ready),
};

export const ingress: Rule = {
  group: 'networking.k8s.io',
  kind: 'Ingress',
  role: 'part',
  query: hasAddressQuery,
  judge: judgeAddress,
};
