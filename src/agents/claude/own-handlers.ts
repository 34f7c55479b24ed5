import { CLIENT_TIMEOUT_SECONDS, PERMISSION_TIMEOUT_SECONDS, SESSION_END_TIMEOUT_SECONDS } from '../../core/deadlines';
import type { HelperPlace } from '../../core/helper-names';
import { HELPER_NAME } from '../../core/helper-names';
import { type JsonObject, stringAt } from '../../lib/text/json-value';
import { quoteForPowerShell, quoteForShell } from '../../lib/text/quote';
import type { ConnectedEvent } from './payload';

const TIMEOUT_SECONDS: Partial<Record<ConnectedEvent, number>> = {
  PermissionRequest: PERMISSION_TIMEOUT_SECONDS,
  SessionEnd: SESSION_END_TIMEOUT_SECONDS,
};

/** They return at once and change nothing in a project, so a hook at their end would only slow the client. */
const INSTANT_TOOLS = [
  'Read',
  'Glob',
  'Grep',
  'ToolSearch',
  'TodoWrite',
  'TaskCreate',
  'TaskUpdate',
  'TaskGet',
  'TaskList',
  'CronList',
];

/** Whether Hooktray's PostToolUse and PostToolUseFailure handlers are registered for this tool. */
export function reportsEnd(toolName: string): boolean {
  return !INSTANT_TOOLS.includes(toolName);
}

/** It names the tools to leave out, so that MCP tools and those of a later client still report. */
export function matcherFor(event: string): string | undefined {
  return event === 'PostToolUse' || event === 'PostToolUseFailure' ? `^(?!(?:${INSTANT_TOOLS.join('|')})$)` : undefined;
}

/** Both forms say nothing when the helper is absent. `bash -p` skips BASH_ENV, whose output would spoil a reply. */
function commandFor({ shell, folder, underHome, isWindows }: HelperPlace, event: ConnectedEvent): string {
  const path = `${folder}/${HELPER_NAME[shell]}`;
  if (shell === 'powershell') {
    const helper = underHome ? `$HOME + ${quoteForPowerShell(`/${path}`)}` : quoteForPowerShell(path);
    return `$h = ${helper}; if (Test-Path -LiteralPath $h) { & $h ${event} }`;
  }
  // Git Bash's HOME may be another folder than Windows' own, and the first bash on its PATH may be WSL's.
  const [home, bash] = isWindows ? ['${USERPROFILE:-$HOME}', '/bin/bash'] : ['$HOME', 'bash'];
  const helper = underHome ? `"${home}/${path.replace(/["$`\\]/g, '\\$&')}"` : quoteForShell(path);
  return `h=${helper}; [ ! -f "$h" ] || exec ${bash} -p "$h" ${event}`;
}

export function handlerFor(place: HelperPlace, event: ConnectedEvent): JsonObject {
  return {
    type: 'command',
    command: commandFor(place, event),
    ...(place.shell === 'powershell' && { shell: 'powershell' }),
    timeout: TIMEOUT_SECONDS[event] ?? CLIENT_TIMEOUT_SECONDS,
  };
}

/** Git Bash's form runs on the other systems too, so settings that are synced from Windows need no repair there. */
export const isCurrentHandler = (handler: JsonObject, place: HelperPlace, event: ConnectedEvent): boolean =>
  [place, { ...place, isWindows: true }].some((each) =>
    Object.entries(handlerFor(each, event)).every(([key, value]) => handler[key] === value),
  );

const OWN_COMMAND =
  /^(?:h=.*\/hooktray-hook\.sh["']; \[ ! -f "\$h" \] \|\| exec (?:\/bin\/)?bash -p "\$h" \w+|\$h = .*\/hooktray-hook\.cmd'; if \(Test-Path -LiteralPath \$h\) \{ & \$h \w+ \})$/s;

/** By its command, because the client strips any marker key when it rewrites the file. */
export function isOwnHandler(handler: unknown): boolean {
  return OWN_COMMAND.test(stringAt(handler, 'command') ?? '');
}

/** The helper script that one of Hooktray's own handlers runs, read back from its command. */
export function helperOf(handler: JsonObject, home: string): string {
  const command = String(handler.command);
  const [, fromHome, quoted] = /^\$h = (\$HOME \+ )?'(.*)'; if /s.exec(command) ?? [];
  if (quoted !== undefined) return (fromHome ? home : '') + quoted.replace(/(['\u2018-\u201B])\1/g, '$1');
  const [, quote, word = ''] = /^h=(["'])(.*)\1; \[/s.exec(command) ?? [];
  if (quote === "'") return word.replaceAll(`'\\''`, "'");
  return word.replace(/^\$HOME|^\$\{USERPROFILE:-\$HOME\}|\\(["$`\\])/g, (_, escaped?: string) => escaped ?? home);
}
