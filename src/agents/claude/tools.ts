import { stringAt } from '../../lib/text/json-value';
import type { Payload, ToolCall } from './payload';

const PATH_FIELD_OF_EDIT_TOOL = new Map([
  ['Write', 'file_path'],
  ['Edit', 'file_path'],
  ['MultiEdit', 'file_path'],
  ['NotebookEdit', 'notebook_path'],
]);

/** The file that an editing tool is about to change. */
export function editedPath(tool: ToolCall): string | undefined {
  const field = PATH_FIELD_OF_EDIT_TOOL.get(tool.name);
  return field === undefined ? undefined : stringAt(tool.input, field);
}

const SHELL_TOOLS = new Set(['Bash', 'PowerShell', 'Monitor']);

/** The command line of a call that runs one. A Monitor may watch a socket instead. */
export function commandOf(tool: ToolCall): string | undefined {
  return SHELL_TOOLS.has(tool.name) ? stringAt(tool.input, 'command') : undefined;
}

/** The id of the task, if the call's command goes on in the background. */
export function backgroundTaskOf({ tool_name, tool_response }: Payload): string | undefined {
  return stringAt(tool_response, tool_name === 'Monitor' ? 'taskId' : 'backgroundTaskId');
}

export function mcpToolOf(name: string): { server: string; tool: string } | undefined {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server && tool ? { server, tool } : undefined;
}
