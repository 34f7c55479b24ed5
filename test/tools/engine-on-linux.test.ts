import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stopBackgroundEngine } from '../../src/core/background-engine';
import { readEndpoint } from '../../src/core/channel/endpoint';
import { backgroundEngines, decisionOn, enginePid, untilEnded } from '../support/engines';
import { clientEnv, installedCommand, payloadOf, sendHook } from '../support/hooks';
import { logged } from '../support/log';
import { CLI, createSandbox } from '../support/sandbox';
import { startApp } from '../support/served-app';

const bashCall = (sandbox, command) =>
  payloadOf(sandbox, 'PreToolUse', { tool_name: 'Bash', tool_input: { command }, tool_use_id: command });

test('the engine keeps no pipe, folder, variable or process group of the client that started it', async () => {
  const sandbox = await createSandbox().install();
  await stopBackgroundEngine(sandbox.data);
  const large = payloadOf(sandbox, 'Stop', { last_assistant_message: 'word '.repeat(50_000) });
  await sendHook(sandbox, large, { env: { ANTHROPIC_API_KEY: 'made-up', VIRTUAL_ENV: '/venv' } });
  const proc = `/proc/${enginePid(sandbox)}`;
  const names = readFileSync(`${proc}/environ`, 'utf8').match(/\w+(?==)/g);
  expect(names.sort()).toEqual(['ELECTRON_RUN_AS_NODE', 'HOME', 'PATH']);
  expect(readlinkSync(`${proc}/cwd`)).toBe('/');
  expect([0, 1, 2].map((fd) => readlinkSync(`${proc}/fd/${fd}`))).toEqual(Array(3).fill('/dev/null'));
  expect(
    readdirSync(`${proc}/fd`)
      .map((fd) => readlinkSync(`${proc}/fd/${fd}`))
      .join(),
  ).not.toContain('payload');
  const [, , group, session] = readFileSync(`${proc}/stat`, 'utf8').split(') ')[1].split(' ');
  expect([group, session].map(Number)).toEqual(Array(2).fill(enginePid(sandbox)));
});

test('with no loopback, a hook answers its event by itself and leaves no process', async () => {
  const sandbox = await createSandbox().install();
  await stopBackgroundEngine(sandbox.data);
  const { stdout } = await sandbox.start('unshare', ['-rn', 'sh', '-c', installedCommand(sandbox, 'PreToolUse')], {
    input: JSON.stringify(bashCall(sandbox, 'rm -rf ~')),
    env: clientEnv(sandbox),
  }).done;
  expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe('deny');
  expect([backgroundEngines(sandbox), enginePid(sandbox)]).toEqual([[], undefined]);
  expect(logged(sandbox.engine())).toMatchObject([{ outcome: 'denied' }]);
});

test("a hook in another network answers by itself, and leaves the app's endpoint alone", async () => {
  const sandbox = await createSandbox().install();
  const standIn = enginePid(sandbox);
  const app = await startApp(sandbox);
  await untilEnded(standIn);
  const inContainer = `ip link set lo up && { ${installedCommand(sandbox, 'PreToolUse')}; }`;
  const { stdout } = await sandbox.start('unshare', ['-rn', 'sh', '-c', inContainer], {
    input: JSON.stringify(bashCall(sandbox, 'rm -rf ~')),
    env: { ...clientEnv(sandbox), PATH: `${sandbox.env.PATH}:/usr/sbin:/sbin` },
  }).done;
  expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe('deny');
  expect([backgroundEngines(sandbox), enginePid(sandbox)]).toEqual([[], app.child.pid]);
});

test('a hook that shares only the network with the engine without a window answers by itself', async () => {
  const sandbox = await createSandbox().install();
  const outside = enginePid(sandbox);
  const inContainer = `mount -t tmpfs tmpfs "$0" && mkdir "$0/api" && echo KEY=1 > "$0/api/.env" && { ${installedCommand(sandbox, 'PreToolUse')}; }`;
  const { stdout } = await sandbox.start('unshare', ['-rm', 'sh', '-c', inContainer, sandbox.project], {
    input: JSON.stringify(bashCall(sandbox, 'rm -r api')),
    env: clientEnv(sandbox),
  }).done;
  expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe('ask');
  expect(backgroundEngines(sandbox)).toEqual([outside]);
});

test('a suspended serve whose accept queue is full holds up no hook', async () => {
  const sandbox = await createSandbox().install();
  const app = await startApp(sandbox);
  app.child.kill('SIGSTOP');
  const { port } = readEndpoint(sandbox.data);
  // Node's backlog is 511, and Linux takes one more.
  for (let count = 0; count < 512; count++) {
    const socket = connect(port, '127.0.0.1').on('error', () => {});
    sandbox.onCleanup(() => socket.destroy());
    await once(socket, 'connect');
  }
  expect(await decisionOn(sandbox, 'rm -rf ~')).toBe('deny');
});

test('in a project that the app may enter but not list, a call that could do harm is asked about', async () => {
  const sandbox = await createSandbox().install();
  for (const file of ['services/.env', 'migrations/1.sql', 'a.txt']) sandbox.write(file, 'text');
  sandbox.configure({ guard: { rules: [{ id: 'own', kind: 'path', pattern: 'migrations/*.sql', level: 'deny' }] } });
  for (const folder of ['.', 'services', 'migrations']) chmodSync(join(sandbox.project, folder), 0o311);
  sandbox.onCleanup(() =>
    ['.', 'services', 'migrations'].map((folder) => chmodSync(join(sandbox.project, folder), 0o755)),
  );
  // Root would list the folders in spite of their modes.
  const withoutRights = process.getuid() === 0 ? ['--bounding-set=-dac_override,-dac_read_search'] : [];
  const { output, child } = sandbox.start('setpriv', [...withoutRights, process.execPath, CLI, 'serve'], {
    cwd: sandbox.root,
  });
  await expect.poll(() => output.stdout).toContain('ready');
  expect(enginePid(sandbox)).toBe(child.pid);

  for (const command of ['rm -r services', 'rm migrations/*', 'cat services/.*', 'sh gen.sh']) {
    const { reply } = await sendHook(sandbox, bashCall(sandbox, command));
    expect.soft(reply?.hookSpecificOutput, command).toMatchObject({
      permissionDecision: 'ask',
      permissionDecisionReason: expect.stringContaining("Check the folder's permissions"),
    });
  }
  expect(await decisionOn(sandbox, 'cat a.txt')).toBeUndefined();
  expect(await decisionOn(sandbox, 'rm -r services ~')).toBe('deny');
  const notices = sandbox.engine().store.db.all("SELECT title_en || body AS text FROM notices WHERE kind = 'problem'");
  expect(notices).toContainEqual({ text: expect.stringContaining("Check the folder's permissions") });
});
