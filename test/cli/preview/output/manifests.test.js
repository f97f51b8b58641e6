import { parseDocuments } from '../../../../function/cli/input/documents.ts';
import { formatManifests } from '../../../../function/cli/preview/output/manifests.ts';

test("redacts a Secret's values wherever it is", () => {
  const wrapper = (value) => ({
    kind: 'Object',
    spec: {
      manifest: {
        kind: 'Secret',
        metadata: { name: 's', annotations: { applied: value } },
        data: { token: value },
      },
    },
    status: { manifest: { kind: 'Secret', stringData: { token: value } } },
  });
  const printed = formatManifests([{ object: wrapper('hunter2'), composed: [] }], 'json');
  expect(JSON.parse(printed).items).toEqual([wrapper('<redacted>')]);
});

test('prints YAML whose text stays text for kubectl', () => {
  const object = { kind: 'ConfigMap', data: { on: ['yes', 'n', '010', '0o10', '1e3', '1_000', '', '~'] } };
  const printed = formatManifests([{ object, composed: [] }], 'yaml');
  expect(parseDocuments(printed, 'out').map(({ value }) => value)).toEqual([object]);
});
