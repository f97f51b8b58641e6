import { stringify } from 'yaml';
import { folderWith } from '../preview/files.js';
import { lines, printed, refused, run } from './command-line.js';
import { deployment, failed, list, ready, running, surging, widget, wrapped } from './objects.js';

const yaml = (value) => stringify(value, { aliasDuplicateObjects: false });
const explain = (input, ...flags) => run(['explain', '-', ...flags], { input });
const surge = '1 of 1 copy updated, 1 ready, 1 old left';

test('prints the worst first, and looks inside an Object', () => {
  const objects = [ready, deployment('cart'), running, widget('odd'), wrapped('remote', surging), failed];
  expect(explain(yaml(list(...objects)))).toEqual(
    printed(
      5,
      'NAMESPACE  NAME             READY    SERVING  REASON      MESSAGE',
      'shop       Job/migrate      False    -        Failed      BackoffLimitExceeded: too many tries',
      `-          Object/remote    False    True     RollingOut  ${surge}`,
      'shop       Job/report       Unknown  -        Running     it has an active pod',
      '-          Widget/odd       Unknown  -        NoEvidence  its kind has no rule, and it has no Ready or Succeeded condition',
      'shop       Deployment/cart  True     True     Available',
      'shop       Deployment/web   True     True     Available',
    ),
  );
});

const rowOf = ({ apiVersion, kind, metadata: { name } }, verdict) => ({
  apiVersion,
  kind,
  namespace: 'shop',
  name,
  serving: null,
  stalled: false,
  ...verdict,
});
const rows = {
  ready: rowOf(ready, { ready: 'True', serving: 'True', reason: 'Available', message: '' }),
  running: rowOf(running, { ready: 'Unknown', reason: 'Running', message: 'it has an active pod' }),
  surging: rowOf(surging, { ready: 'False', serving: 'True', reason: 'RollingOut', message: surge }),
  failed: rowOf(failed, {
    ready: 'False',
    stalled: true,
    reason: 'Failed',
    message: 'BackoffLimitExceeded: too many tries',
  }),
};

test.each([
  ['ready', 0, [ready], [rows.ready]],
  ['unknown', 4, [ready, running], [rows.running, rows.ready]],
  ['notReady', 1, [running, surging], [rows.surging, rows.running]],
  ['stalled', 5, [surging, failed], [rows.failed, rows.surging]],
  ['empty', 6, [], []],
])('the outcome %s exits with %i', (outcome, code, items, objects) => {
  const { status, stdout, stderr } = explain(JSON.stringify(list(...items), null, 4), '-o', 'json');
  expect([status, JSON.parse(stdout), stderr]).toEqual([code, { outcome, objects }, '']);
});

test('says that an empty List has nothing to judge', () => {
  expect(explain(yaml(list()))).toEqual({
    status: 6,
    stdout: '',
    stderr: 'There are no objects to judge.\n',
  });
});

test('reads files, folders and standard input together, however they were saved', () => {
  const cwd = folderWith({
    'powershell.yaml': Buffer.from(`\uFEFF${yaml(deployment('a')).replaceAll('\n', '\r\n')}`, 'utf16le'),
    'dumps/documents.yaml': `${yaml(deployment('b'))}---\n${yaml(list())}---\n${yaml(list(deployment('c')))}`,
  });
  const input = lines(JSON.stringify(deployment('d')), JSON.stringify(deployment('e')));
  expect(run(['explain', '-', 'dumps', 'powershell.yaml'], { cwd, input })).toEqual(
    printed(
      0,
      'NAMESPACE  NAME          READY  SERVING  REASON     MESSAGE',
      ...[...'abcde'].map((name) => `shop       Deployment/${name}  True   True     Available`),
    ),
  );
});

test('names every file that it cannot use, and judges none', () => {
  const cwd = folderWith({
    'good.yaml': yaml(ready),
    'empty.yaml': '',
    'table.txt': lines('NAME   READY   UP-TO-DATE', 'web    1/1     1'),
    'described.txt': lines('Name:         web', 'Namespace:    shop'),
    'tabs.yaml': lines('metadata:', '\tname: web'),
  });
  const expected = 'expected the output of kubectl get with -o yaml or -o json';
  const paths = ['good.yaml', 'god.yaml', 'empty.yaml', 'table.txt', 'described.txt', 'tabs.yaml'];
  expect(run(['explain', ...paths], { cwd })).toEqual(
    refused(
      `described.txt:1: ${expected}`,
      `empty.yaml: is empty; ${expected}`,
      'god.yaml: no such file or directory; did you mean "good.yaml"?',
      `table.txt:1: ${expected}`,
      'tabs.yaml:2: not valid YAML or JSON: indent with spaces, not tabs',
    ),
  );
});

test('names every document that is not an object', () => {
  const input = lines(
    'some words',
    '--- {apiVersion: v1, items: []}',
    '--- {apiVersion: v1, kind: Status, status: Failure}',
    '--- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, generation: "3"}}',
    '--- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, deletionTimestamp: 1}}',
  );
  expect(explain(input)).toEqual(
    refused(
      '<stdin>:1: expected a manifest, with apiVersion and kind',
      '<stdin>:2: kind: is required',
      '<stdin>:3: metadata.name: is required, as text',
      '<stdin>:4: metadata.generation: must be a number',
      '<stdin>:5: metadata.deletionTimestamp: must be text',
    ),
  );
});

test('does not let a mistake in the arguments pass for a verdict', () => {
  expect(run(['explain'])).toEqual(refused("error: missing required argument 'paths'"));
});

test("prints neither a Secret's data nor a cluster's control characters", () => {
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' }, data: { token: 'hunter2' } };
  const refusal = { status: 'False', message: 'Secret "s" is invalid: "hunter2"' };
  const noisy = widget('noisy', { conditions: [{ type: 'Ready', status: 'False', message: 'a\n\x1b[2Jb' }] });
  const inner = { ...wrapped('inner', secret), status: undefined };
  const objects = [wrapped('a', secret, refusal), wrapped('b', inner, refusal), noisy];
  expect(explain(yaml(list(...objects)))).toEqual(
    printed(
      5,
      'NAMESPACE  NAME          READY  SERVING  REASON       MESSAGE',
      '-          Object/a      False  -        ApplyFailed  not shown, since it may quote a Secret',
      '-          Object/b      False  -        ApplyFailed  not shown, since it may quote a Secret',
      '-          Widget/noisy  False  False    Starting     Ready is False: a [2Jb',
    ),
  );
  expect(explain(yaml(list(secret, ...objects)), '-o', 'json').stdout).not.toContain('hunter2');
});
