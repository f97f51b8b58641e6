import { runFunction } from '../../function/pipeline/run-function.ts';
import { sameJson } from '../../function/util/digest.ts';
import { reconcile } from '../support/reconcile.js';
import { chatService } from '../composites/service-traffic.js';
import { plainCluster, Story } from './story.js';

test.each([
  [2, [{ setWeight: 50 }, { pause: {} }], [0, 50]],
  [4, [{ setWeight: 10 }, { setWeight: 50 }, { pause: {} }], [0, 10, 25, 50]],
])(
  'with %i replicas, any mixture of old and new endpoints gives the canary a share that was asked for',
  (replicas, steps, asked) => {
    const versions = [];
    const watched = {};
    const run = (request, now) => {
      const endpoints = watched.sim
        ?.list('ModelEndpoint')
        .filter(({ status }) => status?.routing?.backendName);
      if (endpoints && !sameSpecs(endpoints, versions.at(-1))) versions.push(endpoints);
      return runFunction(request, now);
    };
    const sameSpecs = (some, others = []) =>
      sameJson(
        some.map(({ spec }) => spec),
        others.map(({ spec }) => spec),
      );
    const story = new Story([plainCluster('east')], { replicas, strategy: { canary: { steps } } }, { run });
    watched.sim = story.sim;
    const stable = new Set(story.replicas().map(({ metadata }) => metadata.name));
    story.edit({ image: 'engine:v2' }).untilReason('Progressing', 'Paused');
    story.wait(30);

    const shareWith = (endpoints) => {
      const { resources } = reconcile(story.sim.get(chatService), {
        required: [...story.sim.list('Gateway'), ...endpoints],
      });
      const { backendRefs } = resources.httproute.spec.rules[0];
      const isCanary = ({ name }) =>
        !stable.has(endpoints.find(({ status }) => status.routing.backendName === name).metadata.name);
      const total = (backends) => backends.reduce((sum, { weight }) => sum + weight, 0);
      return Math.round((100 * total(backendRefs.filter(isCanary))) / total(backendRefs));
    };
    // Each endpoint in turn is read one version ahead of the others, and then one behind.
    const mixed = (base, other) =>
      other.map((odd) => [...base.filter(({ metadata }) => metadata.name !== odd.metadata.name), odd]);
    const mixtures = versions
      .slice(1)
      .flatMap((after, position) => [
        ...mixed(versions[position], after),
        ...mixed(after, versions[position]),
      ]);
    const shares = new Set(mixtures.map(shareWith));
    expect([...shares].filter((share) => !asked.includes(share))).toEqual([]);
    expect(shares).toContain(50);
  },
);
