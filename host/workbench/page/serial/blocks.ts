const BLOCK_LINES = 40;
const BLOCK_CHARACTERS = 2000;
/** A longer line is broken. */
export const LONGEST_LINE = 4000;

/** Cuts text into pieces that a browser can lay out one by one. Only the last, which may be empty, can still grow. */
export function cutIntoBlocks(text: string): string[] {
  const blocks: string[] = [];
  let [start, lineStart, lines] = [0, 0, 0];
  for (;;) {
    const lineEnd = text.indexOf('\n', lineStart);
    const isTooLong = (lineEnd < 0 ? text.length : lineEnd) - lineStart > LONGEST_LINE;
    if (lineEnd < 0 && !isTooLong) return [...blocks, text.slice(start)];
    lineStart = isTooLong ? afterCharacter(text, lineStart + LONGEST_LINE) : lineEnd + 1;
    if (++lines < BLOCK_LINES && lineStart - start < BLOCK_CHARACTERS) continue;
    blocks.push(text.slice(start, lineStart));
    [start, lines] = [lineStart, 0];
  }
}

/** Never between the halves of a surrogate pair. */
function afterCharacter(text: string, place: number): number {
  return (text.codePointAt(place - 1) ?? 0) > 0xffff ? place + 1 : place;
}
