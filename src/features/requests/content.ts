import { readFile, stat } from 'node:fs/promises';
import type { FileEdit, ToolCall } from '../../core/event';
import { codeOf } from '../../lib/text/problem';
import type { RequestContent } from './types';

const MAX_SHOWN_FILE_BYTES = 2 * 1024 * 1024;

/** Null if there is no such file, undefined if it is not text of a size to show. */
async function currentText(path: string): Promise<string | null | undefined> {
  try {
    const stats = await stat(path);
    if (!stats.isFile() || stats.size > MAX_SHOWN_FILE_BYTES) return undefined;
    const text = await readFile(path, 'utf8');
    return text.includes('\0') ? undefined : text;
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? null : undefined;
  }
}

async function readChange(path: string, change: NonNullable<FileEdit['change']>): Promise<RequestContent> {
  const current = await currentText(path);
  if ('content' in change) {
    const basis = current === null ? 'new' : current === undefined ? 'unseen' : 'file';
    return { type: 'change', path, before: current ?? '', after: change.content, basis, isWhole: true };
  }
  const { from, to, everywhere } = change;
  // The client matches an edit against the file with its line endings normalised.
  const before = current?.replaceAll('\r\n', '\n');
  if (from === '' || !before?.includes(from))
    return { type: 'change', path, before: from, after: to, basis: 'excerpt', isWhole: false };
  const after = everywhere ? before.replaceAll(from, () => to) : before.replace(from, () => to);
  return { type: 'change', path, before, after, basis: 'file', isWhole: false };
}

export async function readContent({ action }: ToolCall): Promise<RequestContent> {
  switch (action.kind) {
    case 'shell':
      return { type: 'command', command: action.command, shell: action.dialect, description: action.description };
    case 'edit': {
      const [file, ...others] = action.files;
      return file?.change && others.length === 0 ? readChange(file.path, file.change) : { type: 'arguments' };
    }
    case 'plan':
      return { type: 'plan', plan: action.plan };
    case 'questions':
      return { type: 'questions', questions: action.questions };
    default:
      return { type: 'arguments', mcp: action.kind === 'mcp' ? action : undefined };
  }
}
