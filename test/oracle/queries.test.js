import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { compileQuery } from '../../function/cel/query.ts';
import { judge, ruleFor } from '../../function/readiness/rules.ts';
import { cases } from '../readiness/cases.js';
import { generators } from '../readiness/generators.js';
import { recording } from '../recorded/recordings.js';
import { pinnedVersion, stackVersions } from '../tools/install.js';
import { oracle, outcomeOf } from './oracles.js';

const ask = await oracle('query-oracle');

function disagreements(objects) {
  const questions = objects.map((object) => ({ query: ruleFor(object).query, object }));
  return ask(questions).flatMap(({ outcome: celGo, detail }, index) => {
    const { query, object } = questions[index];
    const verdict = String(judge(object).phase === 'ready');
    const ours = outcomeOf(compileQuery(query), object);
    return celGo === verdict && ours === verdict ? [] : [{ verdict, celGo, detail, ours, object }];
  });
}

describe.each(Object.keys(cases))('cel-go agrees with the verdict and our evaluator on %s', (kind) => {
  test('fixtures', () => {
    const objects = cases[kind].map(([, object]) => object);
    expect(disagreements([...objects, { apiVersion: objects[0].apiVersion, kind, metadata: {} }])).toEqual(
      [],
    );
  });

  test('generated objects', () => {
    const objects = fc.sample(generators[kind], { seed: 11, numRuns: 2000 });
    expect(new Set(objects.map((object) => judge(object).phase === 'ready')).size).toBe(2);
    expect(disagreements(objects).slice(0, 3)).toEqual([]);
  });
});

const traces = readdirSync(recording('traces'))
  .filter((file) => file.endsWith('.json'))
  .map((file) => {
    const { frames } = JSON.parse(readFileSync(recording('traces', file), 'utf8'));
    return [file, frames.map(({ object }) => object).filter((object) => ruleFor(object))];
  })
  .filter(([, objects]) => objects.length > 0);

test.each(traces)('cel-go agrees on every frame of %s', (_file, objects) => {
  expect(disagreements(objects)).toEqual([]);
});

const object = { count: 2, ratio: 0.5, ready: true, name: 'a', nothing: null, items: [{}, { on: true }] };

test.each([
  ['type(object.count) == int && type(object.ratio) == double', 'true'],
  ['object.count > object.ratio && object.count == 2.0', 'true'],
  ['object.count * object.ratio == 1.0', 'error'],
  ['object.ready == true', 'true'],
  ['object.ready', 'refused'],
  ['has(object.ready) ? object.ready : false', 'refused'],
  ['has(object.missing)', 'false'],
  ['has(object.missing.field)', 'error'],
  ['has(object.nothing) && object.nothing == null', 'true'],
  ['has(object.nothing.field)', 'false'],
  ['object.missing == 1 || true', 'true'],
  ['object.items.exists(item, item.on)', 'true'],
  ['object.items.all(item, item.on)', 'error'],
  ['object.name.matches("^[[:alpha:]]$")', 'true'],
  ['object.name.lowerAscii() == "a"', 'refused'],
  ['cel.bind(a, true, a)', 'refused'],
  ['[1].all(i, n, true)', 'refused'],
])('in both evaluators %s gives %s', (query, outcome) => {
  const [{ outcome: celGo }] = ask([{ query, object }]);
  expect({ celGo, ours: outcomeOf(compileQuery(query), object) }).toEqual({ celGo: outcome, ours: outcome });
});

// The function can't tell which provider is installed, so it writes only queries that the oldest can compile.
test('we refuse optional fields, which only the current provider has', () => {
  const query = 'object.?ready.hasValue()';
  const [{ outcome: celGo }] = ask([{ query, object }]);
  expect({ celGo, ours: outcomeOf(compileQuery(query), object) }).toEqual({
    celGo: { current: 'true', oldest: 'refused' }[stackVersions()],
    ours: 'refused',
  });
});

test.each(['github.com/google/cel-go', 'k8s.io/apimachinery'])(
  'the oracle has the %s of the provider that we test with',
  (library) => {
    expect(pinnedVersion('query-oracle', library)).toBe(pinnedVersion('provider-kubernetes', library));
  },
);
