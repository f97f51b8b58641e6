/** The command `npm run test:simulation`: a sample of each family of histories, the sweeps and the guards. */
import { bundle } from './bundle.js';
import { describeCoverage, describeFailure } from './report.js';

/** How many of each family's first seeds run, and the later ones that once found a fault. */
const samples = {
  small: [25, [700732, 700742]],
  wide: [
    20,
    [
      429, 634, 1148, 5000049, 5000300, 5000407, 5001035, 5002360, 5003043, 5003219, 8500006, 8500044,
      9300054, 9300056, 9300490,
    ],
  ],
  crowded: [4, []],
  observed: [10, [44, 54, 8300044, 9100230]],
  governed: [7, [39]],
};

function conclude(title, problems) {
  console.log(`${problems.length > 0 ? 'FAIL' : 'ok  '}  ${title}`);
  for (const problem of problems.slice(0, 2)) console.log(problem);
  if (problems.length > 0) process.exitCode = 1;
}

function concludeAll(name, results) {
  const failed = results.filter(({ failure }) => failure);
  const problems = failed.map(({ title, failure }) => describeFailure(title, failure));
  conclude(
    `${name}: ${results.length} run, ${failed.length} failed`,
    results.length > 0 ? problems : ['None ran'],
  );
}

const { guards, runHistory, shortfalls, sweeps } = await import(await bundle());

/** Seeds that are there for a fault stay on 2.3, where they reach it. Of the other first seeds, the odd ones run on 2.4. */
function sampleOf(family) {
  const [count, regressions] = samples[family];
  const isForFault = (seed) =>
    regressions.includes(seed) ||
    guards.some((guard) => (guard.family ?? 'small') === family && guard.seed === seed);
  const firstSeeds = Array.from({ length: count }, (_, offset) => offset + 1);
  return [...firstSeeds, ...regressions].map((seed) => ({
    seed,
    crossplane: seed % 2 === 1 && !isForFault(seed) ? '2.4' : '2.3',
  }));
}

const titleOf = (family, seed, crossplane = '2.3') => `${family} seed ${seed} on Crossplane ${crossplane}`;

const sampled = new Map();
for (const family of Object.keys(samples)) {
  const results = sampleOf(family).map(({ seed, crossplane }) => ({
    ...runHistory(family, seed, { crossplane }),
    title: titleOf(family, seed, crossplane),
  }));
  for (const result of results) sampled.set(result.title, result);
  concludeAll(`Random ${family} histories`, results);
  console.log(describeCoverage(results));
}

for (const { name, results } of [...sweeps, shortfalls]) concludeAll(name, [...results()]);

for (const { name, family = 'small', seed, check } of guards) {
  const title = titleOf(family, seed);
  const whole = (sampled.get(title) ?? runHistory(family, seed)).failure;
  const { failure } = runHistory(family, seed, { guard: name });
  conclude(`Without ${name}, ${title} fails the check "${check}"`, [
    ...(whole ? ['It fails with the guard too'] : []),
    ...(failure?.check === check
      ? []
      : [`It doesn't. To find one that does: npm run simulate -- --family ${family} --without ${name}`]),
  ]);
}
