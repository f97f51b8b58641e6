import { servedKind } from '../../../api/kinds.ts';
import { label } from '../../../api/labels.ts';
import { plural } from '../../../conditions/message.ts';
import type { Resource } from './resources.ts';
import { notApplicable, summarize, type Summary } from './summary.ts';
import { wrap } from './text.ts';

interface Row {
  title: string;
  cells: string;
  messages: readonly string[];
  /** The branches to the left of this row's further lines. */
  trunk: string;
}

/** This width lets two reasons fit in 100 columns. A longer title gets a line to itself. */
const maxTitleWidth = 46;

function cellsOf({ serving, ready, reason }: Pick<Summary, 'serving' | 'ready' | 'reason'>): string {
  return [serving.padEnd(7), ready.padEnd(7), reason].join('  ').trimEnd();
}

/** A table of resources under their composites. Unless `wide`, those that add nothing are only counted. */
export function formatTree(forest: readonly Resource[], wide: boolean): string {
  const headings = cellsOf({ serving: 'SERVING', ready: 'READY', reason: 'REASON' });
  const rows = [
    { title: 'RESOURCE', cells: headings, messages: [], trunk: '' },
    ...forest.flatMap((root) => rowsOf(root, '', '', wide)),
  ];
  const width = rows.reduce(
    (widest, { title }) => Math.max(widest, Math.min(title.length, maxTitleWidth)),
    0,
  );
  return rows
    .flatMap(({ title, cells, messages, trunk }) => [
      ...(title.length > width && cells
        ? [title, `${trunk.padEnd(width)}  ${cells}`]
        : [`${title.padEnd(width)}  ${cells}`.trimEnd()]),
      ...messages.flatMap((message) => wrap(message, `${trunk}» `, `${trunk}  `)),
    ])
    .join('\n');
}

function rowsOf(resource: Resource, branch: string, trunk: string, wide: boolean): Row[] {
  const { shown, notes } = wide ? { shown: resource.composed, notes: [] } : abridge(resource.composed);
  const last = shown.length + notes.length - 1;
  const fork = (position: number): string => trunk + (position === last ? '└─ ' : '├─ ');
  const summary = summarize(resource.object);
  return [
    {
      title: branch + summary.title + locationSuffix(resource, branch === ''),
      cells: cellsOf(summary),
      messages: summary.messages,
      trunk: trunk + (shown.length > 0 ? '│  ' : '   '),
    },
    ...shown.flatMap((child, index) =>
      rowsOf(child, fork(index), trunk + (index === last ? '   ' : '│  '), wide),
    ),
    ...notes.map((note, index) => ({
      title: fork(shown.length + index) + note,
      cells: '',
      messages: [],
      trunk,
    })),
  ];
}

/**
 * Shortens a list of children. Healthy supporting resources are only counted, and so are those that repeat an error, as
 * every Object on an unreachable cluster does.
 */
function abridge(children: readonly Resource[]): { shown: Resource[]; notes: string[] } {
  const shown: Resource[] = [];
  const errors = new Set<string>();
  let supporting = 0;
  let repeats = 0;
  for (const child of children) {
    const {
      judged,
      ready,
      messages: [error],
    } = summarize(child.object);
    if (servedKind(child.object) || judged) shown.push(child);
    else if (ready === 'True' || ready === notApplicable) supporting++;
    else if (error && errors.has(error)) repeats++;
    else {
      shown.push(child);
      if (error) errors.add(error);
    }
  }
  const notes = [
    ...(repeats > 0 ? [`${repeats} more with the same error`] : []),
    ...(supporting > 0 && shown.length > 0 ? [plural(supporting, 'supporting resource')] : []),
  ];
  return { shown, notes };
}

function locationSuffix({ object }: Resource, isRoot: boolean): string {
  const { namespace, labels, annotations } = object.metadata;
  if (isRoot) return namespace ? ` in ${namespace}` : '';
  const cluster = (servedKind(object) ? labels : annotations)?.[label.cluster];
  return cluster ? ` on ${cluster}` : '';
}
