/**
 * Matches `*` and `?`, and counts the work. Only the last `*` is ever tried again, so that is at most the
 * product of the two lengths. After `limit` comparisons it gives up, with no match.
 */
export function tryGlob(
  glob: string,
  text: string,
  limit: number,
): { matches: boolean; comparisons: number } {
  let [inGlob, inText, comparisons] = [0, 0, 0];
  let [afterStar, starEnd] = [-1, 0];
  while (inText < text.length) {
    if (++comparisons > limit) return { matches: false, comparisons };
    const symbol = glob[inGlob];
    if (symbol === '*') {
      afterStar = ++inGlob;
      starEnd = inText;
    } else if (symbol === '?' || symbol === text[inText]) {
      inGlob += 1;
      inText += 1;
    } else if (afterStar < 0) {
      return { matches: false, comparisons };
    } else {
      inGlob = afterStar;
      inText = ++starEnd;
    }
  }
  for (; glob[inGlob] === '*'; inGlob += 1) comparisons += 1;
  return { matches: inGlob === glob.length, comparisons };
}

export function matchesGlob(glob: string, text: string): boolean {
  return tryGlob(glob, text, Infinity).matches;
}
