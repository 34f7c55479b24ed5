import { expect, test } from 'vitest';
import { diagnose } from '../../src/features/hooks/doctor';
import { applyFix, fixAll } from '../../src/features/hooks/doctor/fixes';
import { MENDABLE_GUARDS } from '../support/broken-guards';
import { bash, runHeadless } from '../support/claude-client';
import { createSandbox } from '../support/sandbox';
import { command, pretty, withHook } from '../support/settings';

const HERE = { scope: 'user', hasPlainSh: true };

/** Whether each call was refused under these settings. */
async function refusals(sandbox, settings, steps, allow = ['Bash', 'Write']) {
  sandbox.write(sandbox.settingsFile, settings);
  return (await runHeadless(sandbox, { steps, allow })).results.map(({ isError }) => isError);
}

test('each guard that the doctor faults lets the call run, and refuses only that call once it is mended', async () => {
  const sandbox = createSandbox();
  const texts = [...MENDABLE_GUARDS.map(([, text]) => text), 'if grep -q forbidden; then echo Blocked >&2; exit 1; fi'];
  const handlers = texts.map((text, n) => command(text, { if: `Bash(echo ${n} *)` }));
  const broken = pretty(withHook('PreToolUse', handlers, 'Bash'));
  const calls = (word) => texts.map((_, n) => bash(`echo ${n} ${word}`));
  expect(await refusals(sandbox, broken, calls('forbidden'))).toEqual(texts.map(() => false));

  const { text } = fixAll(broken, HERE);
  const [exitOne] = diagnose(text, HERE).findings;
  expect(await refusals(sandbox, applyFix(text, exitOne.fix), [...calls('forbidden'), ...calls('fine')])).toEqual([
    ...texts.map(() => true),
    ...texts.map(() => false),
  ]);
});

test('a mended $CLAUDE_FILE_PATH is the file, and a mended PermissionRequest hook gives its reason', async () => {
  const sandbox = createSandbox({ projectName: '我的 project' });
  const hooks = {
    ...withHook('PostToolUse', command('cp $CLAUDE_FILE_PATH copy.txt'), 'Write').hooks,
    ...withHook('PermissionRequest', command(`echo '{"decision": "deny", "reason": "Use yarn"}'`)).hooks,
  };
  const steps = [
    { name: 'Write', input: { file_path: `${sandbox.project}/a b.txt`, content: 'text' } },
    bash('touch b'),
  ];
  const reasonUnder = async (settings) => {
    sandbox.write(sandbox.settingsFile, settings);
    return (await runHeadless(sandbox, { steps, allow: ['Write'] })).results[1].content;
  };
  expect(await reasonUnder(pretty({ hooks }))).not.toContain('Use yarn');
  expect(() => sandbox.read('copy.txt')).toThrow('ENOENT');
  expect(await reasonUnder(fixAll(pretty({ hooks }), HERE).text)).toContain('Use yarn');
  expect(sandbox.read('copy.txt')).toBe('text');
});
