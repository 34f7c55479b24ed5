import { readFile, stat } from 'node:fs/promises';
import type { ToolCall } from '../../agents/claude/payload';
import { readQuestions } from '../../agents/claude/permission';
import { commandOf } from '../../agents/claude/tools';
import { type JsonObject, stringAt } from '../../lib/text/json-value';
import { codeOf } from '../../lib/text/problem';
import type { RequestContent } from './types';

const MAX_SHOWN_FILE_BYTES = 2 * 1024 * 1024;

/** The content, and the arguments that it accounts for. */
type Reading = [content: RequestContent, shown: string[]];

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

async function readWrite(path: string, after: string): Promise<Reading> {
  const before = await currentText(path);
  const basis = before === null ? 'new' : before === undefined ? 'unseen' : 'file';
  return [{ type: 'change', path, before: before ?? '', after, basis }, ['file_path', 'content']];
}

async function readEdit(path: string, from: string, to: string, everywhere: boolean): Promise<Reading> {
  // The client matches an edit against the file with its line endings normalised.
  const before = (await currentText(path))?.replaceAll('\r\n', '\n');
  const shown = ['file_path', 'old_string', 'new_string'];
  if (from === '' || !before?.includes(from)) {
    return [
      { type: 'change', path, before: from, after: to, basis: 'excerpt' },
      everywhere ? shown : [...shown, 'replace_all'],
    ];
  }
  const after = everywhere ? before.replaceAll(from, () => to) : before.replace(from, () => to);
  return [{ type: 'change', path, before, after, basis: 'file' }, [...shown, 'replace_all']];
}

async function read(tool: ToolCall): Promise<Reading> {
  const text = (field: string): string | undefined => stringAt(tool.input, field);
  const [command, path, content, from, to, plan] = [
    commandOf(tool),
    ...['file_path', 'content', 'old_string', 'new_string', 'plan'].map(text),
  ];
  if (command !== undefined) {
    const shell = tool.name === 'Bash' ? 'bash' : 'powershell';
    return [{ type: 'command', command, shell, description: text('description') }, ['command', 'description']];
  }
  if (tool.name === 'Write' && path && content !== undefined) return readWrite(path, content);
  if (tool.name === 'Edit' && path && from !== undefined && to !== undefined) {
    return readEdit(path, from, to, Boolean(tool.input.replace_all));
  }
  if (tool.name === 'ExitPlanMode') return [{ type: 'plan', plan: plan ?? '' }, ['plan', 'planFilePath']];
  const questions = tool.name === 'AskUserQuestion' && readQuestions(tool.input.questions);
  return questions ? [{ type: 'questions', questions }, ['questions', 'metadata']] : [{ type: 'arguments' }, []];
}

export async function readContent(tool: ToolCall): Promise<{ content: RequestContent; otherArguments: JsonObject }> {
  const [content, shown] = await read(tool);
  return {
    content,
    otherArguments: Object.fromEntries(Object.entries(tool.input).filter(([key]) => !shown.includes(key))),
  };
}
