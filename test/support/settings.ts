import { callEngine } from '../../src/core/api/engine-api';

export const command = (text = 'true', more = {}) => ({ type: 'command', command: text, ...more });
export const group = (handler, matcher?) => ({ ...(matcher !== undefined && { matcher }), hooks: [handler].flat() });
export const withHook = (event, handler, matcher?) => ({ hooks: { [event]: [group(handler, matcher)] } });
export const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`;

export const PROJECT_FILE = '.claude/settings.json';
export const LOCAL_FILE = '.claude/settings.local.json';

/** Calls the contract on an engine of this process, and throws its errors. */
export const apiOf = (engine) => async (name, input?) => {
  const result = await callEngine(engine, name, input);
  if (result.error) throw new Error(result.error.en);
  return result.value;
};

/** Ordinary-looking hooks of several events, no two alike. */
export function manyHooks(count) {
  const events = ['PreToolUse', 'PostToolUse', 'Stop', 'SessionStart', 'UserPromptSubmit'];
  const commands = [
    (n) => `jq -r '.session_id' >> "$HOME/logs/${n}.log"`,
    (n) => `f=$(jq -r .transcript_path); case $f in *.x${n}) lint --fix "$f" ;; esac`,
    (n) => `"$CLAUDE_PROJECT_DIR"/.claude/hooks/check.sh --rule ${n}`,
    (n) => `if git diff --quiet; then echo "clean ${n}"; fi`,
  ];
  const hooks = Object.fromEntries(events.map((event) => [event, []]));
  for (let n = 0; n < count; n++) {
    const matcher = n % 5 < 2 ? ['Bash', 'Edit|Write', `mcp__s${n}__.*`][n % 3] : undefined;
    hooks[events[n % 5]].push(group(command(commands[n % 4](n), { timeout: 30 }), matcher));
  }
  return { hooks };
}
