import { appendFileSync, chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';

const BEGIN = '# >>> Hooktray';
const END = '# <<< Hooktray';
const BLOCK = new RegExp(`(?<=^|\n)${BEGIN}\n([^]*?)(?<=\n)${END}\n`, 'g');

/** Latin-1 gives back every byte of other hooks' lines. */
const read = (file: string): string => (existsSync(file) ? readFileSync(file, 'latin1') : '');

/**
 * Makes `lines` Hooktray's part of a CLAUDE_ENV_FILE. The client keeps the file across resume and compact, so an
 * earlier part is replaced. With no lines it is removed.
 */
export function writeBlock(file: string, lines: readonly string[]): void {
  const found = read(file);
  const others = found.replace(BLOCK, '');
  if (others !== found) writeFileSync(file, others, 'latin1');
  if (lines.length === 0) return;
  const lineBreak = others === '' || others.endsWith('\n') ? '' : '\n';
  // Values may be secrets, so the file is closed to others before they go in.
  appendFileSync(file, lineBreak, { mode: 0o600 });
  chmodSync(file, 0o600);
  appendFileSync(file, [BEGIN, ...lines, END, ''].join('\n'));
}

/**
 * The client empties the file at each `cd` and does not wait for the hook. A claim that is gone when the work is done
 * means that the session has moved on. Gives the test for that.
 */
export function claim(file: string, id: string): () => boolean {
  const line = `# for ${id.replace(/[^\w-]/g, '')}`;
  writeBlock(file, [line]);
  return () => read(file).includes(`${line}\n`);
}
