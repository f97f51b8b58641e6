/** A hot loop would go on for hundreds. */
const maxLines = 200;

export function describeFailure(title, { check, message, log }) {
  const key = '(> is in the route, … is not ready, ? is Pending, team@cluster(…) lists the GPUs of pods)';
  return [`${title} fails the check "${check}": ${message}`, key, ...log.slice(0, maxLines), ''].join('\n');
}

/** How many of the results reached each situation. */
export function describeCoverage(results) {
  const counts = new Map();
  for (const situation of results.flatMap(({ reached }) => reached).sort())
    counts.set(situation, (counts.get(situation) ?? 0) + 1);
  return [...counts].map(([situation, count]) => `${String(count).padStart(7)}  ${situation}`).join('\n');
}

export function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}
