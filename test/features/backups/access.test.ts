import { describe, expect, test } from 'vitest';
import { accessAdvice } from '../../../src/lib/system/access';
import { asOrdinaryUser, backupRig, runJobsOnThisThread, shell, WATCHING_MODES } from '../../support/backups';

const FILES = { 'a.txt': 'a', 'services/api/.env': 'secret', 'migrations/1.sql': 'one', '../outside/deep/f': 'f' };

/** What each command is told, as an ordinary user, once `chmod` has run. */
async function answersTo(mode, chmod, commands) {
  runJobsOnThisThread();
  const rig = backupRig(mode, FILES);
  const { sandbox } = rig;
  sandbox.onCleanup(() => shell(sandbox, 'chmod -R u+rwX ~'));
  // Loads all code first, which the other user may not be able to read.
  await rig.session('warm', { cwd: sandbox.home }).bash('rm -f nothing*');
  await rig.call('prepare', sandbox.claude, true, { variables: {}, agentFolder: sandbox.claude });
  shell(sandbox, chmod);
  const answer = async (command) => {
    const { reply } = await rig.claude.start('Bash', { command });
    const reason = reply?.hookSpecificOutput.permissionDecisionReason;
    if (!reason) return rig.last.backedUp;
    expect(reason).toContain(accessAdvice().en);
    return `ask ${reason.match(/back up (\S+)/)[1].replace(sandbox.home, '~')}`;
  };
  const answers = {};
  await asOrdinaryUser(sandbox, async () => {
    for (const command of commands) answers[command] = await answer(command);
  });
  return { rig, answers, answer };
}

describe.each(WATCHING_MODES)('a folder that cannot be listed, with the %s watcher', (mode) => {
  test.each(['311', '644'])('is asked about when a command would lose what is in it (mode %s)', async (bits) => {
    const expected = {
      'rm -r services': 'ask ~/project/services/api',
      'rm -r services/api': 'ask ~/project/services/api',
      'rm migrations/*': 'ask ~/project/migrations',
      'rm services/*/.e*': 'ask ~/project/services/api',
      'rm -r ../outside': 'ask ~/outside/deep',
      'mv services old': 'some',
      'rm a.txt': 'some',
      make: 'some',
    };
    const chmod = `chmod ${bits} services/api migrations ../outside/deep`;
    expect((await answersTo(mode, chmod, Object.keys(expected))).answers).toEqual(expected);
  });

  test('makes every writing command ask if it is the project, until access is granted', async () => {
    const { rig, answers, answer } = await answersTo(mode, 'chmod 311 .', ['make', 'rm -r services', 'ls']);
    expect(answers).toEqual({ make: 'ask ~/project', 'rm -r services': 'ask ~/project', ls: undefined });
    expect(await answer('make')).toBe('all');
    await rig.claude.script('rm -r services');
    await rig.undo();
    expect(rig.sandbox.read('services/api/.env')).toBe('secret');
  });

  test('is saved once access is granted, which no event reports', async () => {
    const { rig, answers, answer } = await answersTo(mode, 'chmod 311 services/api', ['make']);
    expect([answers.make, await answer('make')]).toEqual(['some', 'all']);
    await rig.claude.script('rm -r services');
    await rig.undo();
    expect(rig.sandbox.read('services/api/.env')).toBe('secret');
  });
});
