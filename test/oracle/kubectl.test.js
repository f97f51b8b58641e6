import { spawnSync } from 'node:child_process';
import { devNull } from 'node:os';
import fc from 'fast-check';
import { parseDocuments } from '../../function/cli/input/documents.ts';
import { readAlike, refusedAlike, refusedOnlyHere } from '../cli/input/kubectl-cases.js';
import { tool } from '../tools/install.js';

const kubectl = await tool('kubectl');
const manifest = (source) => `apiVersion: example.org/v1\nkind: A\nmetadata: {name: a}\nv: ${source}\n`;

/** With `--local`, kubectl prints what it read and asks no server. */
function askKubectl(source) {
  const args = ['--kubeconfig', devNull, 'label', '--local', '-f', '-', 'a=b', '-o', 'json'];
  const { status, stdout, stderr } = spawnSync(kubectl, args, { input: manifest(source), encoding: 'utf8' });
  return status === 0 ? { value: JSON.parse(stdout).v } : { error: stderr };
}

const asList = (sources) => sources.map((source) => `\n- ${source}`).join('');

test('kubectl reads the table as we do', () => {
  const { value } = askKubectl(asList(readAlike.map(([source]) => source)));
  expect(readAlike.map(([source], index) => [source, value[index]])).toEqual(readAlike);
});

test.each(refusedAlike)('kubectl refuses %j too', (source) => {
  expect(askKubectl(source)).toEqual({ error: expect.stringContaining('error converting YAML to JSON') });
});

test.each(refusedOnlyHere)('kubectl takes %j', (source) => {
  expect(askKubectl(source)).toEqual({ value: expect.anything() });
});

test.each([
  ['values', (word) => word],
  ['field names', (word) => `${word}: a`],
])('random words like numbers are read alike as %s', (_, write) => {
  const unit = fc.constantFrom(...'00011789__..+-eExXobBF', '0x', '0b', '0o', '1:3', '777');
  const words = fc.sample(fc.string({ unit, minLength: 1, maxLength: 6 }), { seed: 1, numRuns: 20_000 });
  const sources = [...new Set(words)].filter((word) => word !== '-').map(write);
  const { value: theirs } = askKubectl(asList(sources));
  const ours = parseDocuments(manifest(asList(sources)), 'f.yaml')[0].value.v;
  const answers = sources.map((source, index) => [
    source,
    JSON.stringify(ours[index]),
    JSON.stringify(theirs[index]),
  ]);
  expect(answers.filter(([, one, other]) => one !== other)).toEqual([]);
});
