import type { Action, FileEdit, ToolCall } from '../../core/event';
import { readQuestions } from '../../core/permission';
import type { Dialect } from '../../lib/shell/types';
import type { JsonObject } from '../../lib/text/json-value';
import { stringAt } from '../../lib/text/json-value';
import { reportsEnd } from './own-handlers';
import type { Payload } from './payload';

/** The action, and the arguments that it accounts for. Undefined if the input is not of the tool's usual shape. */
type Reading = [action: Action, read: string[]] | undefined;
type Reader = (input: JsonObject) => Reading;

const shell =
  (dialect: Dialect): Reader =>
  (input) => {
    const [command, description] = [stringAt(input, 'command'), stringAt(input, 'description')];
    return command === undefined
      ? undefined
      : [{ kind: 'shell', command, dialect, description }, ['command', 'description']];
  };

function edit(path: unknown, change?: FileEdit['change'], read: string[] = []): Reading {
  return typeof path === 'string' ? [{ kind: 'edit', files: [{ path, change }] }, change ? read : []] : undefined;
}

function search(input: JsonObject): Reading {
  // In its other modes Grep shows names and counts only.
  const showsContent = input.output_mode === 'content';
  const filters = showsContent
    ? [...((stringAt(input, 'glob') ?? '').match(/(?:\{[^{}]*\}|[^\s,])+/g) ?? [])]
    : undefined;
  return [{ kind: 'read', path: stringAt(input, 'path') ?? '.', filters }, []];
}

const stopTask: Reader = (input) => [
  { kind: 'stop-task', taskId: stringAt(input, 'task_id') ?? stringAt(input, 'shell_id') },
  [],
];

const READERS = new Map<string, Reader>(
  Object.entries({
    Bash: shell('bash'),
    // It may watch a socket instead.
    Monitor: shell('bash'),
    PowerShell: shell('powershell'),
    Write: ({ file_path, content }) =>
      edit(file_path, typeof content === 'string' ? { content } : undefined, ['file_path', 'content']),
    Edit: ({ file_path, old_string: from, new_string: to, replace_all }) =>
      edit(
        file_path,
        typeof from === 'string' && typeof to === 'string' ? { from, to, everywhere: Boolean(replace_all) } : undefined,
        ['file_path', 'old_string', 'new_string', ...(replace_all ? [] : ['replace_all'])],
      ),
    MultiEdit: ({ file_path }) => edit(file_path),
    NotebookEdit: ({ notebook_path }) => edit(notebook_path),
    Read: (input) => [{ kind: 'read', path: stringAt(input, 'file_path') ?? '.' }, []],
    Grep: search,
    ExitPlanMode: (input) => [{ kind: 'plan', plan: stringAt(input, 'plan') ?? '' }, ['plan', 'planFilePath']],
    AskUserQuestion(input) {
      const questions = readQuestions(input.questions);
      return questions && [{ kind: 'questions', questions }, ['questions', 'metadata']];
    },
    TaskStop: stopTask,
    KillShell: stopTask,
  } satisfies Record<string, Reader>),
);

function mcpTool(name: string): Reading {
  const [isMcp, server = '', tool = ''] = /^mcp__(.*?)(?:__(.+))?$/s.exec(name) ?? [];
  return isMcp ? [{ kind: 'mcp', server, tool }, []] : undefined;
}

const TELLING_ARGUMENTS = ['file_path', 'notebook_path', 'url', 'query', 'pattern', 'path', 'description'];

export function readToolCall({ tool_name: name, tool_input: input, tool_use_id: id }: Payload): ToolCall {
  if (name === undefined || input === undefined) throw new Error('the payload names no tool and input');
  const [action, read] = READERS.get(name)?.(input) ?? mcpTool(name) ?? [{ kind: 'other' }, [] as string[]];
  return {
    id,
    name,
    input,
    action,
    otherArguments: Object.fromEntries(Object.entries(input).filter(([key]) => !read.includes(key))),
    subject: TELLING_ARGUMENTS.map((key) => stringAt(input, key)).find(Boolean),
    reportsEnd: reportsEnd(name),
  };
}
