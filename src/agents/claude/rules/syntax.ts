// How a permission rule is written.
import { type Localized, localized } from '../../../lib/text/localized';
import { TOOL_ALIASES } from '../matcher';
import type { Rule, RuleList } from './types';

export const COMMAND_TOOLS = ['Bash', 'PowerShell'];
export const PATH_TOOLS = ['Read', 'Edit', 'Write', 'NotebookEdit', 'MultiEdit', 'Glob'];

interface Written extends Rule {
  list: RuleList;
}

/** What makes the client skip a rule. */
const FAULTS: [test: (rule: Written) => unknown, problem: Localized][] = [
  [
    ({ tool, list }) => list === 'allow' && tool.includes('*') && !/^mcp__[^*]+__/.test(tool),
    localized(
      'An allow rule must name its tool or its MCP server, as in mcp__github__*.',
      '允许规则必须写明工具或 MCP 服务器，例如 mcp__github__*。',
    ),
  ],
  [
    ({ tool }) => /^[a-z]/.test(tool) && !tool.includes('_'),
    localized('A tool’s name starts with a capital, as in Bash.', '工具名以大写字母开头，例如 Bash。'),
  ],
  [
    ({ content }) => content === '',
    localized('The brackets are empty. Leave them out, or fill them.', '括号是空的。请去掉括号或填入内容。'),
  ],
  [
    ({ tool, content }) => tool.startsWith('mcp__') && content !== undefined,
    localized('A rule for an MCP tool takes no brackets.', 'MCP 工具的规则不能带括号。'),
  ],
  [
    ({ tool, content }) => tool === 'WebFetch' && content !== undefined && !/^domain:[^/]+$/.test(content),
    localized('Write it as WebFetch(domain:example.com).', '请写成 WebFetch(domain:example.com)。'),
  ],
];

const NOT_TEXT = localized('A rule must be a string.', '规则必须是字符串。');
const MALFORMED = localized(
  'Write a rule as Tool or Tool(pattern), and close its bracket.',
  '规则应写成 Tool 或 Tool(模式)，括号必须闭合。',
);

export function parseRule(text: unknown, list: RuleList): { rule?: Rule; problem?: Localized } {
  if (typeof text !== 'string') return { problem: NOT_TEXT };
  const [, name, written] = /^([^\s()]+)(?:\((.*)\))?$/s.exec(text) ?? [];
  const isLastBracketEscaped = written?.replaceAll('\\\\', '').endsWith('\\');
  if (name === undefined || isLastBracketEscaped) return { problem: MALFORMED };
  const tool = TOOL_ALIASES.get(name) ?? name;
  const content = written?.replace(/\\([()\\])/g, '$1');
  const [, problem] = FAULTS.find(([test]) => test({ tool, content, list })) ?? [];
  return problem ? { problem } : { rule: content === undefined || content === '*' ? { tool } : { tool, content } };
}

export function formatRule({ tool, content }: Rule): string {
  return content === undefined ? tool : `${tool}(${content.replace(/[()\\]/g, '\\$&')})`;
}
