import { stringAt } from '../../util/fields.ts';
import { hasAddressQuery, judgeLoadBalancer } from '../load-balancer.ts';
import { valueOr, whenever } from '../query.ts';
import type { Rule } from '../verdict.ts';

/** Only a Service of type LoadBalancer has anything to wait for. */
export const service: Rule = {
  group: '',
  kind: 'Service',
  role: 'support',
  query: whenever(`${valueOr('object.spec.type', '""')} == "LoadBalancer"`, `(${hasAddressQuery})`),
  judge: (object) =>
    stringAt(object.spec, 'type') === 'LoadBalancer'
      ? judgeLoadBalancer(object)
      : { phase: 'ready', serving: true, message: '' },
};
