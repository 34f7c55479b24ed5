import type { ToolCall } from '../../claude/payload';
import { commandOf, editedPath } from '../../claude/tools';
import { withoutMarks } from '../../shell/marks';
import { search } from '../../shell/programs/text';
import { readCommand, readWith } from '../../shell/read-command';
import type { Reading, ShellContext } from '../../shell/types';
import { stringAt } from '../../text/json-value';
import type { Situation } from './scene';

function contextOf({ cwd, project, locations, env }: Situation): ShellContext {
  const { TMPDIR, XDG_CONFIG_HOME, XDG_CACHE_HOME, XDG_DATA_HOME, CLAUDE_CONFIG_DIR = locations.claude } = env;
  const folders = { CLAUDE_PROJECT_DIR: env.CLAUDE_PROJECT_DIR ?? project.root, HOOKTRAY_HOME: locations.data };
  const variables = { TMPDIR, XDG_CONFIG_HOME, XDG_CACHE_HOME, XDG_DATA_HOME, CLAUDE_CONFIG_DIR, ...folders };
  return { cwd, home: locations.home, projectRoot: project.root.replaceAll('\\', '/'), variables };
}

/** Every tool in the shell reader's terms, so that one set of rules holds for them all. */
export function readCall(tool: ToolCall, situation: Situation): Reading {
  const context = contextOf(situation);
  const command = commandOf(tool);
  if (command !== undefined) {
    return readCommand(command, { ...context, dialect: tool.name === 'PowerShell' ? 'powershell' : 'bash' });
  }
  return readWith(context, (reader, scope) => {
    const edited = editedPath(tool);
    const given = edited ?? stringAt(tool.input, tool.name === 'Read' ? 'file_path' : 'path') ?? '.';
    const path = withoutMarks(given).replace(/^~(?=[\\/]|$)/, () => reader.context.home);
    const call = reader.prepare([tool.name], scope, undefined, given);
    if (edited !== undefined) call.touch('write', path);
    else if (tool.name === 'Read') call.touch('read', path);
    else if (tool.name === 'Grep' && stringAt(tool.input, 'output_mode') === 'content') {
      search(
        call,
        [path],
        withoutMarks(stringAt(tool.input, 'glob') ?? '').match(/(?:\{[^}]*\}|[^\s,])+/g) ?? [],
        true,
      );
    } else if (tool.name === 'Grep') call.touch('read', path, { how: 'search' });
    else if (tool.name === 'Bash' || tool.name === 'PowerShell')
      reader.giveUp({ kind: 'syntax', message: 'there is no command' });
  });
}
