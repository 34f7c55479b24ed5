import { readFile, stat } from 'node:fs/promises';
import type { Agent } from '../../core/agent';
import type { Delivery } from '../../core/delivery';
import type { TextChange } from '../../core/event';
import { codeOf } from '../../lib/text/problem';
import type { RequestContent } from './types';

const MAX_SHOWN_FILE_BYTES = 2 * 1024 * 1024;

/** Null if there is no such file, undefined if it is not text of a size to show. */
async function currentText(path: string): Promise<string | null | undefined> {
  try {
    const stats = await stat(path);
    if (!stats.isFile() || stats.size > MAX_SHOWN_FILE_BYTES) return undefined;
    const bytes = await readFile(path);
    const text = bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
    return text.includes('\0') ? undefined : text;
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? null : undefined;
  }
}

async function readChange(agent: Agent, path: string, change: TextChange): Promise<RequestContent> {
  const current = await currentText(path);
  const isWhole = 'content' in change;
  const after = current === undefined ? undefined : agent.changedText(current, change);
  if (after !== undefined)
    return { type: 'change', path, before: current ?? '', after, basis: current === null ? 'new' : 'file', isWhole };
  return 'content' in change
    ? { type: 'change', path, before: '', after: change.content, basis: 'unseen', isWhole }
    : { type: 'change', path, before: change.from, after: change.to, basis: 'excerpt', isWhole };
}

export async function readContent({ agent, call: { action } }: Delivery<'request'>): Promise<RequestContent> {
  switch (action.kind) {
    case 'shell':
      return { type: 'command', command: action.command, shell: action.dialect, description: action.description };
    case 'edit': {
      const [file, ...others] = action.files;
      return file?.change && others.length === 0 ? readChange(agent, file.path, file.change) : { type: 'arguments' };
    }
    case 'plan':
      return { type: 'plan', plan: action.plan };
    case 'questions':
      return { type: 'questions', questions: action.questions };
    default:
      return { type: 'arguments', mcp: action.kind === 'mcp' ? action : undefined };
  }
}
