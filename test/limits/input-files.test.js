import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { parse } from 'yaml';
import { refused, root, run } from '../cli/explain/command-line.js';
import { examples, fleet, folderWith, scenario } from '../cli/preview/files.js';

const nodeFlags = ['--max-old-space-size=128'];
const repeat = (count, write) => Array.from({ length: count }, (_, index) => write(index)).join('');
const bomb = (wrap) =>
  `l0: &l0 {p: 1}\n${repeat(30, (level) => `l${level + 1}: &l${level + 1} ${wrap(Array(9).fill(`*l${level}`))}\n`)}`;

const deployment = parse(fleet.split('---').at(-1));

const asManifests = ['preview', 'f'];
const asFleet = ['preview', '--fleet', 'f', join(examples, 'fleet.yaml')];
const asObjects = ['explain', 'f'];
const asRules = ['explain', '-', '--rules', 'f'];

test.each([
  [
    'an alias bomb',
    asManifests,
    () => bomb((aliases) => `[${aliases}]`),
    'f:7: aliases expand to more than 4 MB',
  ],
  [
    'a merge bomb',
    asRules,
    () => bomb((aliases) => `{<<: [${aliases}]}`),
    'f:7: aliases expand to more than 4 MB',
  ],
  ['deep YAML', asFleet, () => '- '.repeat(500_000), 'f:1: nested more than 100 levels deep'],
  ['deep JSON', asObjects, () => '['.repeat(1_000_000), 'f:1: nested more than 100 levels deep'],
  [
    'long YAML',
    asManifests,
    () => `a: "${'b'.repeat(21_000_000)}"`,
    'f: has more than 20 MB of YAML; split it, or give valid JSON',
  ],
  [
    'dense YAML',
    asObjects,
    () => `a: [${'{},'.repeat(800_000)}]`,
    'f: has more than 5 million tokens of YAML; split it, or give valid JSON',
  ],
  [
    'too much JSON',
    asFleet,
    () => `[${'{},'.repeat(3_000_000)}{}]`,
    'f: has more than 5 million values; split it',
  ],
  [
    'a mistake in dense JSON, at its line,',
    asObjects,
    () => `{"apiVersion": "v1", "x": [${'{"a": 1},'.repeat(400_000)}1],\n"kind": ""}`,
    'f:2: kind: is required',
  ],
  [
    'too many mistakes in one manifest',
    asManifests,
    () => JSON.stringify(deployment).replace('"args":[', `$&${'1,'.repeat(150_000)}`),
    'f:1: has too many mistakes to list',
  ],
])('refuses %s within 128 MB of heap', (_, args, content, message) => {
  expect(run(args, { cwd: folderWith({ f: content() }), nodeFlags })).toEqual(refused(message));
});

test('stops reading past 100 MB', () => {
  const input = Buffer.alloc(101_000_000, ' ');
  expect(run(['explain', '/dev/zero'], { nodeFlags })).toEqual(
    refused('/dev/zero: is larger than 100 MB; split it'),
  );
  expect(run(['explain', '-'], { input, nodeFlags })).toEqual(
    refused('<stdin>: is larger than 100 MB; split it'),
  );
});

test('stops checking when every document is wrong', () => {
  const first = Array.from({ length: 20 }, (_, index) => `<stdin>:${index + 1}: apiVersion: is required`);
  expect(run(['explain', '-'], { input: '{}\n'.repeat(50_000), nodeFlags })).toEqual(
    refused(...first, 'and many more'),
  );
});

test('keeps its exit code when the reader of its output has left', async () => {
  const child = spawn(process.execPath, [join(root, 'dist/cli.js'), 'preview', '-', '-o', 'json']);
  child.stdout.destroy();
  child.stderr.destroy();
  child.stdin.end(`${scenario({ wait: '1s' })}---\n${fleet}`);
  expect(await once(child, 'exit')).toEqual([0, null]);
});
