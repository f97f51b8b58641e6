import { conditionOf, quote } from '../../kube/condition.ts';
import type { KubeObject } from '../../kube/object.ts';
import { someCondition, statusIs, whenever } from '../query.ts';
import { anyGroup, type Rule, type Verdict } from '../verdict.ts';

/** Most providers write no status here. A few check their credentials, and report a failure in `Ready`. */
function judge(object: KubeObject): Verdict {
  const ready = conditionOf(object, 'Ready');
  return ready?.status === 'False'
    ? { phase: 'starting', serving: false, message: quote(ready) }
    : { phase: 'ready', serving: true, message: '' };
}

/** Every Crossplane provider defines these two kinds in an API group of its own. */
export const providerConfigs: readonly Rule[] = ['ClusterProviderConfig', 'ProviderConfig'].map((kind) => ({
  group: anyGroup,
  kind,
  role: 'config',
  query: whenever('has(object.status)', `!${someCondition('object.status', ['Ready'], statusIs('False'))}`),
  judge,
}));
