import { distance } from 'fastest-levenshtein';
import { LineCounter } from 'yaml';
import { type FieldProblem, formatPath } from '../../api/parse.ts';
import { bounded } from '../../conditions/message.ts';
import { sortBy } from '../../util/collections.ts';
import { limits } from './limits.ts';

export type Path = FieldProblem['path'];

export interface Place {
  file: string;
  line?: number;
}

/** A value from a file, which can say where each of its fields was written. */
export interface Located<Value = unknown> {
  value: Value;
  /** The place of the field, or of its nearest ancestor that was written. */
  placeOf(path: Path): Place;
}

export interface Mistake extends Place {
  message: string;
}

const maxReported = 20;
/** Longer words get no suggestion, because edit distance takes quadratic time. */
const maxWordLength = 256;

/** Input that its author must correct. The message is complete: one line for each mistake. */
export class InputError extends Error {
  readonly mistakes: readonly Mistake[];

  constructor(mistakes: readonly Mistake[]) {
    const lines = sortBy(mistakes, ({ file, line }) => [file, line ?? 0])
      .slice(0, maxReported)
      // A message may quote a name from the file, of any length and with any characters.
      .map((mistake) => `${formatPlace(mistake)}: ${bounded(mistake.message).replace(/\p{Cc}/gu, '?')}`);
    const hidden = mistakes.length - maxReported;
    const count = mistakes.length < limits.mistakes ? hidden : 'many';
    super([...lines, ...(hidden > 0 ? [`and ${count} more`] : [])].join('\n'));
    this.mistakes = mistakes;
  }
}

export function formatPlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** Gives the place of an offset in a file's text. */
export function placesIn(text: string, file: string): (offset: number) => Place {
  const lines = new LineCounter();
  let next = 0;
  return (offset) => {
    while (next <= offset) {
      lines.addNewLine(next);
      next = text.indexOf('\n', next) + 1 || Infinity;
    }
    return { file, line: lines.linePos(offset).line };
  };
}

export function errorAt(source: Located, problems: readonly FieldProblem[]): InputError {
  return new InputError(
    problems.slice(0, limits.mistakes).map(({ path, message }) => ({
      ...source.placeOf(path),
      message: path.length > 0 ? `${formatPath(path)}: ${message}` : message,
    })),
  );
}

/** Like `flatMap`, but carries on past bad input, so that one run reports every mistake. */
export function checkEach<Item, Result>(items: Iterable<Item>, check: (item: Item) => Result[]): Result[] {
  const mistakes: Mistake[] = [];
  const results: Result[][] = [];
  for (const item of items) {
    try {
      results.push(check(item));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      mistakes.push(...error.mistakes);
      if (mistakes.length >= limits.mistakes) break;
    }
  }
  if (mistakes.length > 0) throw new InputError(mistakes);
  return results.flat();
}

/** Gives `value` the positions of what is written at `prefix` in `source`. */
export function within<Value>(source: Located, prefix: Path, value: Value): Located<Value> {
  return { value, placeOf: (path) => source.placeOf([...prefix, ...path]) };
}

/** The candidate that `word` is most likely a typo of. */
export function nearMiss(word: string, candidates: readonly string[]): string | undefined {
  const plain = word.normalize('NFKC').toLowerCase();
  const edits = (candidate: string): number => distance(plain, candidate.toLowerCase());
  const alike = candidates.filter(
    ({ length }) => length <= maxWordLength && Math.abs(length - plain.length) <= 2,
  );
  return sortBy(alike, (candidate) => [edits(candidate)]).find(
    (candidate) => edits(candidate) <= (candidate.length > 3 ? 2 : 1),
  );
}

/** What to write in place of `word`: the near miss, or else every choice. */
export function suggest(word: string, candidates: readonly string[]): string {
  const near = nearMiss(word, candidates);
  return near ? `did you mean "${near}"?` : `expected one of ${candidates.join(', ')}`;
}
