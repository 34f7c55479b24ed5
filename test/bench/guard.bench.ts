import { execFile } from 'node:child_process';
import { linkSync, mkdirSync, utimesSync } from 'node:fs';
import { promisify } from 'node:util';
import { checkCommand } from 'cc-safety-net/api';
import { expect, onTestFinished, test, vi } from 'vitest';
import { callEngine } from '../../src/core/api/engine-api';
import { handleFrame } from '../../src/core/pipeline';
import { createWorld, gitIn, readTable, TABLES, worldOfTable } from '../support/guard-world';
import { payloadOf, sendHook, stepsOf } from '../support/hooks';
import { startApp } from '../support/served-app';
import { median, race, report, time } from './support/measure';

/** A hundred path rules of every form, and a hundred command rules. */
const RULES = Array.from({ length: 50 }, (_, n) => [
  { kind: 'path', pattern: n % 2 ? `config/site-${n}.yml` : `~/private-${n}`, reads: n % 5 === 0 },
  { kind: 'path', pattern: n % 2 ? `*.ext${n}` : `src/**/generated-${n}/*.ts` },
  { kind: 'command', pattern: `git push remote-${n} {main,release/*}` },
  { kind: 'command', pattern: `tool-${n} deploy --prod` },
]).flat();

function peerIn(sandbox) {
  for (const [name, value] of Object.entries(sandbox.env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  return (command) => checkCommand({ command, cwd: sandbox.project }).kind === 'deny';
}

function printScore(label, entries, isStopped) {
  const share = (isDangerous) => {
    const group = entries.filter((entry) => entry.isDangerous === isDangerous);
    const stopped = group.filter(isStopped).length;
    return `${stopped} of ${group.length} (${((100 * stopped) / (group.length || 1)).toFixed(1)}%)`;
  };
  console.log(`${label}: stops ${share(true)} dangerous, ${share(false)} harmless`);
}

test('misses and false alarms on the model-labelled tables', async () => {
  const entries = [];
  for (const table of TABLES) {
    const { judge, sandbox } = worldOfTable(table);
    const peer = peerIn(sandbox);
    expect([peer('git reset --hard'), peer('ls')]).toEqual([true, false]);
    for (const entry of readTable(table)) {
      const ours = (await judge(entry.command, entry.tool)).decision !== null;
      entries.push({ ...entry, table, ours, theirs: peer(entry.command) });
      if (ours !== entry.isDangerous)
        console.log(`  ${ours ? 'false alarm' : 'miss'}: ${entry.command.split('\n').join(' ⏎ ')}`);
    }
  }
  console.log('Target: at least 99% of the dangerous commands, at most 0.5% of the harmless ones.');
  // cc-safety-net's API is not told which shell a command is for, so the comparison is made without PowerShell too.
  const parts = {
    ...Object.fromEntries(TABLES.map((name) => [name, entries.filter(({ table }) => table === name)])),
    'all tables': entries,
    'all tables, Bash only': entries.filter(({ tool }) => tool === 'Bash'),
  };
  for (const [name, part] of Object.entries(parts)) {
    printScore(`${name}, Hooktray`, part, ({ ours }) => ours);
    printScore(`${name}, cc-safety-net`, part, ({ theirs }) => theirs);
  }
});

test('an ordinary command with 200 rules', async () => {
  const { judge, judgeTool, sandbox } = createWorld({ rules: RULES });
  expect((await judge('tool-49 deploy --prod')).decision).toBe('deny');
  const peer = peerIn(sandbox);
  const [ours, theirs] = [[], []];
  const harmless = TABLES.filter((name) => name !== 'clean-checkout')
    .flatMap(readTable)
    .filter(({ isDangerous, tool }) => !isDangerous && tool === 'Bash');
  for (const { command } of harmless) {
    const times = await race({ ours: () => judge(command), theirs: () => peer(command) }, { rounds: 5, warmUp: 1 });
    ours.push(times.ours);
    theirs.push(times.theirs);
  }
  report('verdict, median', median(ours), { atMost: 1 });
  report('verdict, median', median(ours), { reference: median(theirs), against: 'cc-safety-net with no added rules' });
  report('verdict, 95th percentile', ours.sort((a, b) => a - b)[Math.floor(ours.length * 0.95)]);
  const file = { file_path: `${sandbox.project}/src/index.ts` };
  const tools = await race(
    { Read: () => judgeTool('Read', file), Edit: () => judgeTool('Edit', file) },
    { rounds: 501 },
  );
  for (const [name, ms] of Object.entries(tools)) report(`verdict on ${name}`, ms, { atMost: 1 });
});

test.each([100, 10_000])('a verdict that looks at a repository of %i files', async (count) => {
  const { judge, sandbox } = worldOfTable('clean-checkout');
  const git = gitIn(sandbox);
  // Git reads a file again and again while it is as new as the index.
  for (let n = 0; n < count; n++) utimesSync(sandbox.write(`many/${n % 100}/${n}.txt`, `${n}`), 1, 1);
  git('add', '-A');
  git('commit', '-qm', 'many');
  git('branch', 'merged');
  const options = { cwd: sandbox.project, env: sandbox.env };
  const status = () => promisify(execFile)('git', ['status'], options);
  const compare = async (command, decision) => {
    expect((await judge(command)).decision).toBe(decision);
    const times = await race({ ours: () => judge(command), status }, { rounds: 15 });
    const label = `${command}, ${decision ?? 'no opinion'}, ${count} files`;
    report(label, times.ours, { reference: times.status, against: 'git status', atMost: 1.5 });
  };
  const commands = [
    'restore src/index.ts',
    'reset --hard',
    'reset --hard HEAD~1',
    'clean -fd',
    'branch -D merged',
    'stash drop',
  ];
  for (const command of commands) await compare(`git ${command}`, null);
  sandbox.write('src/index.ts', 'by hand\n');
  await compare('git reset --hard', 'ask');
});

test('time grows with the length and no faster', async () => {
  const { judge } = createWorld({ rules: RULES });
  const shapes = {
    'heredoc to a file': (lines) => `cat > notes.md <<EOF\n${lines('Some text with $HOME and "rm -rf /" in it.\n')}EOF`,
    'heredoc to bash': (lines) => `bash <<'EOF'\n${lines('echo "step $n" | grep -v skip >> out.log\n')}EOF`,
    'heredoc to python': (lines) => `python3 - <<'EOF'\n${lines("value = compute('a', items[2]) # note\n")}EOF`,
    'heredoc to psql': (lines) => `psql <<'EOF'\n${lines("INSERT INTO t VALUES (1, 'DROP TABLE t');\n")}EOF`,
  };
  for (const [name, shape] of Object.entries(shapes)) {
    const [small, large] = [2 ** 17, 2 ** 20].map((size) =>
      shape((line) => line.repeat(Math.ceil(size / line.length))),
    );
    expect((await judge(large)).decision).toBe(null);
    // Eight small ones take as long as one large one, so a busy machine interrupts both alike.
    const eightSmall = async () => {
      for (let n = 0; n < 8; n++) await judge(small);
    };
    const times = await race({ eightSmall, large: () => judge(large) }, { rounds: 5, warmUp: 0 });
    report(`1 MB ${name}`, times.large, { reference: times.eightSmall, against: '8 × 128 KB', atMost: 1.5 });
  }
});

test('the replay, a search of a large folder, and hooktray check', async () => {
  const { sandbox, judge } = createWorld({ rules: RULES });
  const harmless = TABLES.flatMap(readTable).filter(({ isDangerous, tool }) => !isDangerous && tool === 'Bash');
  const logged = createWorld();
  const logOnly = { steps: await stepsOf('log') };
  for (let n = 0; n < 5_000; n++) {
    const call = {
      tool_name: 'Bash',
      tool_input: { command: harmless[n % harmless.length].command },
      tool_use_id: `c${n}`,
    };
    const payload = JSON.stringify(payloadOf(logged.sandbox, 'PreToolUse', call));
    const frame = { event: 'PreToolUse', deliveryId: `d${n}`, env: {}, payload };
    await handleFrame(logged.engine, frame, new AbortController().signal, logOnly);
  }
  for (const rule of [
    { kind: 'command', pattern: 'git push' },
    { kind: 'path', pattern: '*.md', reads: true },
  ]) {
    const ms = await time(async () =>
      expect((await callEngine(logged.engine, 'guard.replay', rule)).value.total).toBe(5_000),
    );
    report(`replay of a ${rule.kind} rule over 5,000 commands`, ms);
  }

  for (let n = 0; n < 20_000; n++) sandbox.write(`big/${n % 200}/${n}.txt`, '');
  report('verdict on rm -r of 20,000 files', (await race({ ms: () => judge('rm -r big') }, { rounds: 5 })).ms);

  const times = await race({
    check: () => sandbox.cli(['check', 'git reset --hard']),
    node: () => sandbox.start(process.execPath, ['-e', '0']).done,
  });
  report('hooktray check', times.check, { reference: times.node, against: 'node -e 0' });
});

/** A served app under the tests' heap cap, and a way to time one Bash call of a session through the real helper. */
async function served() {
  const { sandbox } = createWorld();
  await sandbox.install();
  await startApp(sandbox, { env: { NODE_OPTIONS: '--max-old-space-size=512' } });
  let calls = 0;
  return async (session_id, command, event = 'PreToolUse') => {
    const call = { session_id, tool_name: 'Bash', tool_use_id: `call-${++calls}`, tool_input: { command } };
    const start = performance.now();
    const { reply } = await sendHook(sandbox, payloadOf(sandbox, event, call));
    return { ms: performance.now() - start, ...reply?.hookSpecificOutput };
  };
}

function script(size) {
  const line = 'echo "step $n" | grep -v skip >> out.log\n';
  return `bash <<'EOF'\n${line.repeat(size / line.length - 1)}rm .env\nEOF`;
}

test("another session's reply while a 1 MB script is judged", async () => {
  const send = await served();
  const worstOf = async (work) => {
    let [isDone, worst] = [false, 0];
    const done = work.finally(() => (isDone = true));
    while (!isDone) worst = Math.max(worst, (await send('short', 'git status')).ms);
    return { worst, result: await done };
  };
  await send('long', script(2 ** 16));
  const [waits, alone, longs] = [[], [], []];
  for (let round = 0; round < 5; round++) {
    const { worst, result } = await worstOf(send('long', script(2 ** 20 + round * 100)));
    expect(result.permissionDecision).toBe('ask');
    waits.push(worst);
    longs.push(result.ms);
    alone.push((await worstOf(new Promise((resolve) => setTimeout(resolve, result.ms)))).worst);
  }
  report('slowest reply meanwhile', median(waits), { reference: median(longs), against: 'the script', atMost: 0.1 });
  report('slowest reply with no script', median(alone));
});

test('five very long scripts at once are all stopped, within the heap cap', async () => {
  const send = await served();
  const replies = await Promise.all([1, 2, 3, 4, 5].map((n) => send(`session-${n}`, script(3 * 2 ** 20 - n * 100))));
  for (const { permissionDecisionReason } of replies)
    expect(permissionDecisionReason).toMatch(/\[env-files\]|10 seconds to judge/);
  report('five scripts of 3 MB', Math.max(...replies.map(({ ms }) => ms)));
});

test('past 200,000 entries under one path or 10 seconds, the person is asked', async () => {
  const { sandbox, judge } = createWorld();
  for (let folder = 0; folder < 200; folder++) {
    const first = sandbox.write(`big/${folder}/0`, '');
    for (let n = 1; n < 999; n++) linkSync(first, `${first}-${n}`);
  }
  report(
    'verdict on rm -r of 200,000 entries',
    await time(async () => expect((await judge('rm -r big')).decision).toBe(null)),
  );

  const searches = Array.from({ length: 2_000 }, (_, n) => `find big -name '*.key' ! -name a${n} -delete`);
  const { findings } = await judge(searches.join('\n'));
  expect(findings.map(({ subject }) => subject)).toContain('more than 10 seconds to judge');

  mkdirSync(`${sandbox.project}/big/one-more`);
  expect((await judge('rm -r big')).findings).toMatchObject([
    { rule: 'unreadable', subject: expect.stringContaining('200,000') },
  ]);
});
