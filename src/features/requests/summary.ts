import { sep } from 'node:path';
import type { ToolCall } from '../../agents/claude/payload';
import { commandOf, mcpToolOf } from '../../agents/claude/tools';
import { stringAt } from '../../lib/text/json-value';

const TELLING_FIELDS = ['file_path', 'notebook_path', 'url', 'query', 'pattern', 'path', 'description'];

/** A request in brief, for the notification and the history. */
export function summarize(tool: ToolCall, projectRoot: string): { kind: 'permission' | 'question'; body: string } {
  const asked =
    tool.name === 'ExitPlanMode' ? stringAt(tool.input, 'plan') : stringAt(tool.input, 'questions', 0, 'question');
  if (tool.name === 'AskUserQuestion' || tool.name === 'ExitPlanMode') return { kind: 'question', body: asked ?? '' };
  const mcp = mcpToolOf(tool.name);
  const name = mcp ? `${mcp.server} › ${mcp.tool}` : tool.name;
  const field = TELLING_FIELDS.map((candidate) => stringAt(tool.input, candidate)).find(Boolean);
  const subject =
    commandOf(tool) ?? (field?.startsWith(projectRoot + sep) ? field.slice(projectRoot.length + 1) : field);
  return { kind: 'permission', body: subject ? `${name}: ${subject}` : name };
}
