import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { compileSelector } from '../../function/cel/selector.ts';
import { failures, gpu, refusals, truths } from '../cel/selector-cases.js';
import { recording } from '../recorded/recordings.js';
import { oracle, outcomeOf } from './oracles.js';
import { differences, tooComplex, tooNew } from './selector-differences.js';
import { expressions } from './selector-generators.js';

const ask = await oracle('selector-oracle');

const aboutGpu = (expression) => ({ expression, device: gpu });
const documented = new Set(differences.map(([expression]) => expression));

function compare(questions) {
  return ask(questions).map(({ outcome: kubernetes, ...details }, index) => {
    const { expression, device } = questions[index];
    return { expression, ours: outcomeOf(compileSelector(expression), device), kubernetes, ...details };
  });
}

const undocumented = (comparisons) =>
  comparisons.filter(
    ({ expression, ours, kubernetes }) => ours !== kubernetes && !documented.has(expression),
  );

test('Kubernetes agrees on the recorded selectors', () => {
  const recorded = JSON.parse(readFileSync(recording('modelplane', 'selectors.json'), 'utf8'));
  expect(recorded.length).toBeGreaterThan(0);
  const comparisons = compare(recorded);
  expect(undocumented(comparisons)).toEqual([]);
  expect(comparisons.filter((comparison) => comparison.tooComplex)).toEqual([]);
});

test('Kubernetes agrees on the fixtures', () => {
  const fixtures = [...truths, ...[...failures, ...refusals].map(([expression]) => expression)];
  expect(undocumented(compare(fixtures.map(aboutGpu)))).toEqual([]);
});

test.each(Object.keys(expressions))('Kubernetes agrees on generated expressions about %s', (topic) => {
  const comparisons = compare(fc.sample(expressions[topic], { seed: 11, numRuns: 1500 }).map(aboutGpu));
  expect(undocumented(comparisons).slice(0, 10)).toEqual([]);
  for (const outcome of ['true', 'false']) {
    expect(comparisons.filter(({ kubernetes }) => kubernetes === outcome).length).toBeGreaterThan(150);
  }
});

test.each(differences)('known difference %#', (expression, ours, kubernetes) => {
  expect(compare([aboutGpu(expression)])).toMatchObject([{ expression, ours, kubernetes }]);
});

test.each(tooComplex)('only Kubernetes finds %s too complex', (expression) => {
  expect(compare([aboutGpu(expression)])).toMatchObject([
    { ours: 'true', kubernetes: 'true', tooComplex: true },
  ]);
});

test('a pattern guarded with has() is within the estimate', () => {
  const model = 'device.attributes["gpu.example.com"].model';
  expect(compare([aboutGpu(`has(${model}) && ${model}.matches("X200")`)])).toMatchObject([
    { ours: 'true', kubernetes: 'true', tooComplex: false },
  ]);
});

test.each(tooNew)('a new claim cannot use %s', (expression) => {
  expect(compare([aboutGpu(expression), { ...aboutGpu(expression), new: true }])).toMatchObject([
    { ours: 'true', kubernetes: 'true' },
    { ours: 'true', kubernetes: 'refused' },
  ]);
});

test('a new claim has every other function', () => {
  const usesListExtensions = /\.(slice|flatten|distinct|reverse|sort|sortBy|range)\(/;
  const others = truths.filter((expression) => !usesListExtensions.test(expression));
  expect(undocumented(compare(others.map((expression) => ({ ...aboutGpu(expression), new: true }))))).toEqual(
    [],
  );
});
