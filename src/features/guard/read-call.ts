import { tmpdir } from 'node:os';
import type { ToolCall } from '../../agents/claude/payload';
import { commandOf, editedPath } from '../../agents/claude/tools';
import { withoutMarks } from '../../lib/shell/marks';
import { joinPath, normalizePath, withSlashes } from '../../lib/shell/paths';
import { searchTargets } from '../../lib/shell/search';
import type { Access, Dialect, Reading, Run, ShellContext, Touch, TouchDetails } from '../../lib/shell/types';
import { expandHome } from '../../lib/text/home-path';
import { stringAt } from '../../lib/text/json-value';
import type { CallContext } from './folder-layout';

function contextOf({ cwd, project, locations, env, isBrief }: CallContext, dialect: Dialect): ShellContext {
  const { TMPDIR, XDG_CONFIG_HOME, XDG_CACHE_HOME, XDG_DATA_HOME, CLAUDE_CONFIG_DIR = locations.claude } = env;
  const [CLAUDE_PROJECT_DIR, HOOKTRAY_HOME] = [env.CLAUDE_PROJECT_DIR ?? project.root, locations.data];
  const variables = {
    TMPDIR,
    XDG_CONFIG_HOME,
    XDG_CACHE_HOME,
    XDG_DATA_HOME,
    CLAUDE_CONFIG_DIR,
    CLAUDE_PROJECT_DIR,
    HOOKTRAY_HOME,
  };
  const windowsTemp = process.platform === 'win32' ? withSlashes(tmpdir()) : undefined;
  return {
    cwd,
    home: locations.home,
    projectRoot: withSlashes(project.root),
    windowsTemp,
    variables,
    isBrief,
    dialect,
  };
}

function touchOf(run: Run, access: Access, word: string, details: TouchDetails = {}): Touch {
  const written = joinPath(run.cwd, word);
  return { ...details, access, written, path: normalizePath(written), run };
}

function fileTouches(tool: ToolCall, { cwd, locations }: CallContext): Touch[] {
  const edited = editedPath(tool);
  const source = edited ?? stringAt(tool.input, tool.name === 'Read' ? 'file_path' : 'path') ?? '.';
  const path = expandHome(withoutMarks(source), locations.home);
  const run: Run = { program: tool.name, args: [], cwd: withSlashes(cwd), place: 'here', source };
  if (edited !== undefined) return [touchOf(run, 'write', path)];
  if (tool.name !== 'Read' && tool.name !== 'Grep') return [];
  // In its other modes Grep shows names and counts only.
  if (stringAt(tool.input, 'output_mode') !== 'content') return [touchOf(run, 'read', path)];
  const filters = withoutMarks(stringAt(tool.input, 'glob') ?? '').match(/(?:\{[^{}]*\}|[^\s,])+/g) ?? [];
  return searchTargets(path, filters, true).map(([word, details]) => touchOf(run, 'read', word, details));
}

export type CallReading = Pick<Reading, 'runs' | 'touches' | 'created' | 'unreadable'>;

/** Every tool in the shell reader's terms, so that one set of rules holds for them all. */
export async function readCall(tool: ToolCall, context: CallContext): Promise<CallReading> {
  const command = commandOf(tool);
  if (command === undefined) {
    if (tool.name === 'Bash' || tool.name === 'PowerShell') throw new Error('it has no command');
    return { runs: [], touches: fileTouches(tool, context), created: [] };
  }
  // A hook for a file tool does not pay for loading the parser.
  const { readCommand } = await import('../../lib/shell/read-command');
  return readCommand(command, contextOf(context, tool.name === 'PowerShell' ? 'powershell' : 'bash'));
}
