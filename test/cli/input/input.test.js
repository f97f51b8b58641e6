import { join } from 'node:path';
import { parseAllDocuments, stringify } from 'yaml';
import { readInput } from '../../../function/cli/preview/read-input.ts';
import { fleet, folderWith, scenario } from '../preview/files.js';

const objects = parseAllDocuments(fleet).map((document) => document.toJS());
const list = { apiVersion: 'v1', kind: 'List', items: objects };
const lineOf = (text) => fleet.slice(0, fleet.indexOf(text)).split('\n').length;
const read = (content) => readInput([folderWith({ 'f.yaml': content })]);
const values = ({ manifests }) => manifests.map(({ value }) => value);

async function mistakesIn(files, path = '.') {
  const folder = folderWith(files);
  const error = await readInput([join(folder, path)]).catch((thrown) => thrown);
  return error.message?.replaceAll(`${folder}/`, '').replaceAll(folder, '.');
}

test.each([
  ['plain YAML', fleet],
  ['CRLF', fleet.replaceAll('\n', '\r\n')],
  ['a byte order mark', `\uFEFF${fleet}`],
  ['joined files, each with a byte order mark', fleet.replaceAll('---\n', '---\n\uFEFF')],
  ['UTF-16LE', Buffer.from(`\uFEFF${fleet}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${fleet}`, 'utf16le').swap16()],
  ['empty documents', `---\n---\n# nothing\n---\n${fleet}---\n`],
  ['fields with no value', fleet.replaceAll('  nodePools:', '  taints:\n  nodePools:')],
  ['a YAML List', stringify(list)],
  ['a JSON List indented with tabs', JSON.stringify(list, null, '\t')],
  ['JSON objects on one line', objects.map((object) => JSON.stringify(object)).join('')],
  [
    'anchors and merge keys',
    fleet.replace('matchLabels: {region: eu}', 'matchLabels: {<<: [&eu {region: eu}, *eu]}'),
  ],
  ['a list whose kind is misspelt', stringify({ ...list, kind: 'list' })],
  ['a JSON array', JSON.stringify(objects)],
  ['JSON objects one after another', objects.map((object) => JSON.stringify(object, null, 2)).join('\n')],
])('reads %s', async (_, content) => {
  expect(values(await read(content))).toEqual(objects);
});

test("gives the items of the API server's own list its type", async () => {
  const { apiVersion, kind, ...item } = objects[0];
  const typed = { apiVersion, kind: `${kind}List`, items: [item] };
  expect(values(await read(JSON.stringify(typed)))).toEqual([objects[0]]);
});

test('keeps what kubectl get adds, status included', async () => {
  const deployment = objects.at(-1);
  const fetched = {
    ...deployment,
    metadata: {
      ...deployment.metadata,
      uid: 'u',
      resourceVersion: '7',
      generation: 3,
      managedFields: [{ manager: 'kubectl' }],
    },
    spec: { ...deployment.spec, crossplane: { compositionRef: { name: 'c' } } },
    status: { conditions: [{ type: 'Ready', status: 'True' }], replicas: { total: 2 } },
  };
  expect(values(await read(stringify({ ...list, items: [fetched] })))).toEqual([fetched]);
});

test('gives notice of empty files, other kinds and repeats', async () => {
  const other = 'apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n';
  const folder = folderWith({
    'a.yaml': `${fleet}---\n${other}`,
    'b.json': JSON.stringify(objects[0]),
    'c.yaml': '',
    'notes.txt': '{',
  });
  expect((await readInput([folder])).notices).toEqual([
    `skipped ${folder}/c.yaml: it is empty`,
    'skipped 1 Secret (v1): this function does not serve that kind',
    `InferenceClass l4 is given at ${folder}/a.yaml:2 and ${folder}/b.json:1: the last spec wins`,
  ]);
});

test("leaves a step's file out of the folder's starting state", async () => {
  const input = await readInput([
    folderWith({
      'fleet.yaml': stringify(objects.slice(0, -1)),
      'later.yaml': stringify(objects.at(-1)),
      'story.yaml': scenario({ applyFile: 'later.yaml' }),
    }),
  ]);
  expect([values(input), values(input.scenario.steps[0])]).toEqual([objects.slice(0, -1), objects.slice(-1)]);
});

test.each([
  ['replicas: 2', 'replica: 2', 'spec.replica: unknown field; did you mean "replicas"?'],
  ['replicas: 2', 'replicas: "2"', 'spec.replicas: must be a number, not "2"; remove the quotes'],
  ['replicas: 2', 'replicas: 999', 'spec.replicas: must be at most 256'],
  [
    'source: Existing',
    'source: existing',
    'spec.cluster.source: "existing" is not allowed; did you mean "Existing"?',
  ],
  [
    'matchLabels: {region',
    'matchLabels: {__proto__',
    'spec.template.spec.clusterSelector.matchLabels.__proto__: is not allowed as a name',
  ],
  [
    'description:',
    'constructor:',
    'spec.constructor: unknown field; expected one of description, devices, provisioning, crossplane',
  ],
  ['description:', '"\\edescription":', 'spec.?description: unknown field; did you mean "description"?'],
  ['existing:', 'exsting:', 'spec.cluster.exsting: unknown field; did you mean "existing"?'],
  [
    'kind: ModelDeployment',
    'kind: ModelDeploymnet',
    'kind: unknown kind "ModelDeploymnet"; did you mean "ModelDeployment"?',
  ],
  [
    'kind: InferenceClass',
    'kind: ＩｎｆｅｒｅｎｃｅClass',
    'kind: unknown kind "ＩｎｆｅｒｅｎｃｅClass"; did you mean "InferenceClass"?',
  ],
  ['kind: ModelDeployment', 'Kind: ModelDeployment', 'Kind: unknown field; did you mean "kind"?'],
  [
    'modelplane.ai/v1alpha1',
    'modelplane.io/v1alpha1',
    'apiVersion: "modelplane.io/v1alpha1" has no InferenceClass; did you mean "modelplane.ai/v1alpha1"?',
  ],
  [
    '{region: eu}',
    '{region: no}',
    'metadata.labels.region: must be text, not false; put it in quotes (unquoted, y, n, yes, no, on and off are true or false)',
  ],
  [
    '--max-model-len=16384',
    '16384',
    'spec.template.spec.engines[0].members[0].template.spec.containers[0].args[1]: must be text, not 16384; put it in quotes',
  ],
  [
    '{region: eu}',
    '{region: west eu}',
    'metadata.labels.region: must be at most 63 letters, digits, "-", "_" and ".", and start and end with a letter or digit',
  ],
  ['name: chat', `name: ${'a'.repeat(64)}`, 'metadata.name: must have at most 63 characters'],
])('names the mistake when %s becomes %s', async (right, wrong, message) => {
  expect(await mistakesIn({ 'f.yaml': fleet.replace(right, wrong) })).toBe(
    `f.yaml:${lineOf(right)}: ${message}`,
  );
});

const chat = { kind: 'ModelDeployment', name: 'chat' };

test.each([
  [{ breakPod: { cluster: 'paris' } }, '5: spec.steps[0].breakPod: unknown field; did you mean "breakPods"?'],
  [{ wait: 90 }, '5: spec.steps[0].wait: must be a duration such as 90s, 10m or 1h30m'],
  [
    { wait: '1m', delete: chat },
    '5: spec.steps[0].wait: a step takes one action, and this one also has delete',
  ],
  [{ timeout: '1m' }, '5: spec.steps[0].timeout: limits the wait for until, which this step lacks'],
  [
    { expect: [{ ...chat, fields: { 'status.replcas.ready': null } }] },
    '9: expect[0].fields.status.replcas.ready: unknown field; did you mean "replicas"?',
  ],
  [
    { expect: [{ ...chat, fields: { ['__proto__']: 1 } }] },
    '9: spec.steps[0].expect[0].fields.__proto__: is not allowed as a name',
  ],
  [
    { patch: { ...chat, set: { 'metadata.labels.__proto__': 'a' } } },
    '9: patch.set.metadata.labels.__proto__: is not allowed as a name',
  ],
  [{ applyFile: 'f.yml' }, '5: applyFile: f.yml: no such file or directory; did you mean "f.yaml"?'],
  [{ patch: chat }, '5: spec.steps[0].patch: needs either set or merge'],
  [
    { patch: { ...chat, set: { 'spec.replica': 1 } } },
    '9: patch.set.spec.replica: unknown field; did you mean "replicas"?',
  ],
  [
    { expect: [{ ...chat, conditions: [{ type: 'Redy' }] }] },
    '9: expect[0].conditions[0].type: a ModelDeployment has no "Redy"; did you mean "Ready"?',
  ],
  [
    { expect: [{ ...chat, conditions: [{ type: 'Verifed' }] }] },
    '9: expect[0].conditions[0].type: a ModelDeployment has no "Verifed"; did you mean "Verified"?',
  ],
  [
    { always: [{ ...chat, conditions: [{ type: 'Stalled', reason: 'RolloutAbortd' }], count: 0 }] },
    '10: always[0].conditions[0].reason: unknown reason "RolloutAbortd"; did you mean "RolloutAborted"?',
  ],
  [
    { delete: { ...chat, kind: 'modeldeployment' } },
    '6: delete.kind: unknown kind "modeldeployment"; did you mean "ModelDeployment"?',
  ],
  [
    { rejectUpdates: { cluster: 'paris', kind: 'Deploymnet', message: 'denied' } },
    '7: rejectUpdates.kind: unknown kind "Deploymnet"; did you mean "Deployment"?',
  ],
])('names the mistake in the step %j', async (step, message) => {
  expect(await mistakesIn({ 'f.yaml': fleet, 's.yaml': scenario(step) })).toBe(`s.yaml:${message}`);
});

test.each([
  [
    'a missing file',
    { 'fleet.yaml': fleet },
    'fleet.yml',
    'fleet.yml: no such file or directory; did you mean "fleet.yaml"?',
  ],
  [
    'a misspelt List',
    { 'f.yaml': 'apiVersion: v1\nkind: List\nitem: []' },
    '.',
    'f.yaml:3: item: unknown field; did you mean "items"?',
  ],
  [
    'a step that applies nothing',
    { 'e.yaml': '# later', 's.yaml': scenario({ applyFile: 'e.yaml' }) },
    's.yaml',
    's.yaml:5: applyFile: e.yaml has no manifest',
  ],
  ['an empty folder', {}, '.', '.: has no .yaml, .yml or .json file'],
  ['an empty file', { 'f.yaml': '' }, 'f.yaml', 'f.yaml: nothing to preview: found no manifest'],
  ['prose', { 'f.yaml': 'hello' }, '.', 'f.yaml:1: expected a manifest, with apiVersion and kind'],
  [
    'Latin-1',
    { 'f.yaml': Buffer.from('a: 1\nb: é', 'latin1') },
    '.',
    'f.yaml:2: is not UTF-8 or UTF-16 text; save the file as UTF-8',
  ],
  ...[Buffer.from('kind: A', 'utf16le'), Buffer.from('kind: A', 'utf16le').swap16()].map((bytes) => [
    'UTF-16 with no byte order mark',
    { 'f.yaml': bytes },
    '.',
    'f.yaml:1: has zero bytes, as UTF-16 without a byte order mark does; save the file as UTF-8, or add the mark',
  ]),
  [
    'two scenarios',
    { 'a.yaml': scenario({}), 'b.yaml': scenario({}) },
    '.',
    'b.yaml:1: a preview runs one Scenario, and a.yaml:1 has another',
  ],
  [
    'two bad files',
    { 'a.yaml': 'kind: A', 'b.yaml': 'apiVersion: v1' },
    '.',
    'a.yaml:1: apiVersion: is required\nb.yaml:1: kind: is required',
  ],
])('explains %s', async (_, files, path, message) => {
  expect(await mistakesIn(files, path)).toBe(message);
});
