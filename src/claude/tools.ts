import { stringAt } from '../text/json-value';
import type { ToolCall } from './payload';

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

/** The command line of a Bash or PowerShell call. */
export function commandOf(tool: ToolCall): string | undefined {
  return tool.name === 'Bash' || tool.name === 'PowerShell' ? stringAt(tool.input, 'command') : undefined;
}

export function mcpToolOf(name: string): { server: string; tool: string } | undefined {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server && tool ? { server, tool } : undefined;
}
