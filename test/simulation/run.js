/** The command `npm run test:simulation`: a sample of random histories, the sweeps and the guards. */
import { bundle } from './bundle.js';
import { describeCoverage, describeFailure } from './report.js';

const sampleSize = 50;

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

const { guards, runHistory, sweeps } = await import(await bundle());
const seeds = Array.from({ length: sampleSize }, (_, offset) => offset + 1);
const sample = seeds.map((seed) => ({ ...runHistory(seed), title: `Seed ${seed}` }));
concludeAll('Random histories', sample);
console.log(describeCoverage(sample));

for (const { name, results } of sweeps) concludeAll(name, [...results()]);

for (const { name, seed, check } of guards) {
  const whole = (sample[seed - 1] ?? runHistory(seed)).failure;
  const { failure } = runHistory(seed, name);
  conclude(`Without ${name}, seed ${seed} fails the check "${check}"`, [
    ...(whole ? ['It fails with the guard too'] : []),
    ...(failure?.check === check
      ? []
      : [`It doesn't. To find one that does: npm run simulate -- --without ${name}`]),
  ]);
}
