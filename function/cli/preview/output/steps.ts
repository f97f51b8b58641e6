import { isDeepStrictEqual } from 'node:util';
import { plural } from '../../../conditions/message.ts';
import { formatPlace } from '../../input/mistake.ts';
import type { Check, StepReport } from '../scenario/runner.ts';
import type { Snapshot } from '../scenario/world.ts';
import { identityOf, inReadingOrder } from './resources.ts';
import { notApplicable, summarize, type Summary } from './summary.ts';
import { clock, wrap } from './text.ts';

const clockWidth = 8;
const margin = ' '.repeat(clockWidth + 2);

/** One step: what changed, in time since `start`, and how each expectation fared. */
export function formatStep({ title, history, checks }: StepReport, number: number, start: number): string {
  const changed = changes(history, start);
  return [
    ...wrap(title, `Step ${number}: `),
    ...(changed.length > 0 ? changed : [`${margin}No change in serving or readiness.`]),
    ...checks.flatMap((check) => formatCheck(check, start)),
  ].join('\n');
}

export function formatTally(checks: readonly Check[]): string {
  const failed = checks.filter(({ failure }) => failure).length;
  const total = plural(checks.length, 'expectation');
  return failed > 0 ? `${failed} of ${total} failed.` : `${total} held.`;
}

/** Of the states that pass within one instant, only the last is shown. */
function changes(history: readonly Snapshot[], start: number): string[] {
  const instants = history.filter(({ now }, index) => index === 0 || history[index + 1]?.now !== now);
  const states = instants.map(({ now, composites }) => ({
    now,
    summaries: new Map(inReadingOrder(composites).map((object) => [identityOf(object), summarize(object)])),
  }));
  return states.flatMap(({ now, summaries }, index) => {
    const before = states[index - 1]?.summaries ?? summaries;
    const lines = [
      ...[...summaries].flatMap(([identity, summary]) => describeChange(before.get(identity), summary)),
      ...[...before]
        .filter(([identity]) => !summaries.has(identity))
        .map(([, { title }]) => `${margin}${title}: deleted`),
    ];
    const stamp = clock((now - start) / 1000).padStart(clockWidth);
    return lines.map((line, position) => (position === 0 ? stamp + line.slice(clockWidth) : line));
  });
}

const servingWords: Record<string, string> = {
  True: 'serving',
  False: 'not serving',
  Unknown: 'serving unknown',
};

function describeChange(before: Summary | undefined, after: Summary): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  const { title, serving, ready, reason, messages } = after;
  const state = [
    !before && 'created',
    serving !== notApplicable && servingWords[serving],
    ready === 'True' ? 'ready' : 'not ready',
  ].filter(Boolean);
  return [
    ...wrap(`${title}: ${state.join(', ')}${reason && ` (${reason})`}`, margin),
    ...messages
      .filter((message) => !before?.messages.includes(message))
      .flatMap((message) => wrap(message, `${margin}  » `)),
  ];
}

const momentWords = { until: 'until', always: 'always', sometime: 'at some time', expect: 'at the end' };

export function formatCheck({ moment, description, place, failure }: Check, start: number): string[] {
  const prefix = `${(failure ? 'FAILED' : 'ok').padStart(clockWidth)}  `;
  return [
    ...wrap(`${momentWords[moment]}: ${description}`, prefix),
    ...(failure
      ? wrap(
          `${formatPlace(place)}: at ${clock((failure.at - start) / 1000)}, ${failure.seen}`,
          `${margin}  » `,
        )
      : []),
  ];
}
