import { appendFileSync, chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { quoteForShell } from '../../lib/text/quote';

/** The client puts the file's text and the command in one argument, and Linux starts nothing with one over 128 KB. */
const MAX_INLINE_BYTES = 16 * 1024;
const BEGIN = '# >>> Hooktray';
const END = '# <<< Hooktray';
/** Another hook may have saved the file again with Windows' line ends. */
const BLOCK = new RegExp(`(?<=^|\n)${BEGIN}\r?\n([^]*?)(?<=\n)${END}\r?\n`, 'g');

/** Read as Latin-1, so that other hooks' lines are written back byte for byte. */
const read = (file: string): string => (existsSync(file) ? readFileSync(file, 'latin1') : '');

/**
 * Makes `lines` Hooktray's part of a CLAUDE_ENV_FILE. The client keeps the file across resume and compact, so an
 * earlier part is replaced. With no lines it is removed.
 */
export function writeBlock(file: string, lines: readonly string[]): void {
  const found = read(file);
  const others = found.replace(BLOCK, '');
  if (others !== found) writeFileSync(file, others, 'latin1');
  const sideFile = `${file}.hooktray`;
  rmSync(sideFile, { force: true });
  if (lines.length === 0) return;
  const script = lines.join('\n');
  const isLong = Buffer.byteLength(script) > MAX_INLINE_BYTES;
  if (isLong) writeFileSync(sideFile, `${script}\n`, { mode: 0o600 });
  const lineBreak = others === '' || others.endsWith('\n') ? '' : '\n';
  // Values may be secrets, so the file is closed to others before they go in.
  appendFileSync(file, lineBreak, { mode: 0o600 });
  chmodSync(file, 0o600);
  appendFileSync(file, [BEGIN, isLong ? `. ${quoteForShell(sideFile)}` : script, END, ''].join('\n'));
}

/**
 * Writes a line that names this event, and returns a test of whether it is still there. The client empties the file at
 * each `cd` without waiting for the hook, so a lost line means that the result is out of date.
 */
export function claim(file: string, id: string): () => boolean {
  const line = `# for ${id.replace(/[^\w-]/g, '')}`;
  writeBlock(file, [line]);
  return () => read(file).includes(`${line}\n`);
}
