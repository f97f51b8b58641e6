import { formatManifests } from '../../../../function/cli/preview/output/manifests.ts';
import { toForest } from '../../../../function/cli/preview/output/resources.ts';
import { formatTree } from '../../../../function/cli/preview/output/tree.ts';
import { cache, secret, withStorage } from '../../../support/caches.js';
import { change, refOf, settled } from '../../../support/world.js';

const token = 'made-up-token';

test("prints a cache's token in no format, even when a cluster's refusal quotes it", () => {
  const sim = settled([withStorage('east')]);
  sim.cluster('east').holdJobs(true);
  change(sim, secret({ HF_TOKEN: 'first' }), cache({ authSecret: { name: 'hf' } }));
  sim.cluster('east').rejectUpdates({ kind: 'Secret', message: `denied the request: ${token}` });
  change(sim, secret({ HF_TOKEN: token }));
  const forest = toForest(sim.list('ModelCache'), (composite) => sim.composed(refOf(composite)).values());
  const formsIn = (text) => [token, btoa(token)].filter((form) => text.includes(form));
  expect(formsIn(JSON.stringify(forest))).toHaveLength(2);

  const outputs = [
    ...[true, false].map((wide) => formatTree(forest, wide)),
    ...['yaml', 'json'].map((format) => formatManifests(forest, format)),
  ];
  for (const output of outputs) expect(output).toContain('modelcache-team-weights-auth');
  expect(outputs.flatMap(formsIn)).toEqual([]);
});
