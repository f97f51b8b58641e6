export const pageWidth = 100;
const minTextWidth = 40;

/** Wraps at spaces to the page's width. `prefix` starts the first line and `indent` the others. */
export function wrap(text: string, prefix: string, indent = ' '.repeat(prefix.length)): string[] {
  const width = Math.max(minTextWidth, pageWidth - indent.length);
  const lines: string[] = [];
  for (const word of text.split(/[\s\p{Cc}]+/u).filter(Boolean)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width)
      lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines.map((line, index) => (index === 0 ? prefix : indent) + line);
}

/** Minutes and seconds, such as 125:07. */
export function clock(elapsedSeconds: number): string {
  const seconds = Math.round(elapsedSeconds);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** Such as 1h 5m 30s. */
export function duration(seconds: number): string {
  const parts = {
    h: Math.floor(seconds / 3600),
    m: Math.floor(seconds / 60) % 60,
    s: Math.round(seconds % 60),
  };
  const words = Object.entries(parts).flatMap(([unit, amount]) => (amount > 0 ? `${amount}${unit}` : []));
  return words.join(' ') || '0s';
}
