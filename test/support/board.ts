import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { deliver, payloadOf } from './hooks';

export const transcriptLine = {
  title: (aiTitle) => `${JSON.stringify({ type: 'ai-title', aiTitle })}\n`,
  name: (customTitle) => `${JSON.stringify({ type: 'custom-title', customTitle })}\n`,
  reply: (tokens, model = 'claude-opus-5-6', text = 'ok') =>
    `${JSON.stringify({
      type: 'assistant',
      message: {
        model,
        content: [{ type: 'text', text }],
        usage: { input_tokens: 0, cache_read_input_tokens: tokens },
      },
    })}\n`,
};

export const git = (sandbox, cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd, env: sandbox.env });

export function repository(sandbox, name, branch, files = { 'README.md': `# ${name}\n` }) {
  const root = join(sandbox.home, name);
  for (const [path, content] of Object.entries(files)) sandbox.write(join(root, path), content);
  git(sandbox, root, 'init', '--quiet', '--initial-branch', branch);
  git(sandbox, root, 'add', '.');
  git(sandbox, root, 'commit', '--quiet', '--message', 'Start');
  return root;
}

/** One session's events, straight into an engine of this process. */
export function playedSession(
  sandbox,
  engine,
  id,
  { cwd = sandbox.project, title = '', tokens = 0, model = undefined, env = {} } = {},
) {
  const transcript_path = sandbox.write(
    join(sandbox.claude, `${id}.jsonl`),
    (title && transcriptLine.title(title)) + (tokens ? transcriptLine.reply(tokens, model) : ''),
  );
  let [prompts, calls] = [0, 0];
  const send = (event, fields = {}) =>
    deliver(
      engine,
      payloadOf(sandbox, event, { session_id: id, prompt_id: `${id}-${prompts}`, cwd, transcript_path, ...fields }),
      { env },
    );
  const start = async (tool_name, tool_input) => {
    const call = { tool_name, tool_input, tool_use_id: `${id}-call-${++calls}` };
    await send('PreToolUse', call);
    return call;
  };
  return {
    send,
    start,
    transcript: transcript_path,
    prompt(prompt) {
      prompts++;
      return send('UserPromptSubmit', { prompt });
    },
    async run(command, tool_response = {}) {
      await send('PostToolUse', { ...(await start('Bash', { command })), tool_response });
    },
    async write(path, content) {
      const call = await start('Write', { file_path: join(cwd, path), content });
      sandbox.write(join(cwd, path), content);
      await send('PostToolUse', call);
    },
    async ask(tool_name, tool_input) {
      await start(tool_name, tool_input);
      return { reply: send('PermissionRequest', { tool_name, tool_input }) };
    },
    stop: (last_assistant_message = 'Done.', background_tasks = []) =>
      send('Stop', { last_assistant_message, background_tasks }),
  };
}

const lines = (count) => Array.from({ length: count }, (_, n) => `export const value${n} = ${n};\n`).join('');

/** Twelve sessions in every state, over the last hour and a half. Gives their names in the board's order. */
export async function busyMorning(sandbox) {
  const engine = sandbox.engine();
  const [shop, api, site] = [
    repository(sandbox, 'shop', 'main', { 'src/cart.ts': lines(30) }),
    repository(sandbox, 'billing-api', 'release/2027-01'),
    repository(sandbox, 'website', 'redesign'),
  ];
  git(sandbox, shop, 'worktree', 'add', '--quiet', '-b', 'feature/coupons', '../coupons');
  const coupons = join(sandbox.home, 'coupons');
  const ages = [];
  let count = 0;
  const begin = async (minutesAgo, cwd, title, prompt, options = {}) => {
    ages.push(minutesAgo * 60_000);
    const session = playedSession(sandbox, engine, `session-${++count}`, {
      cwd,
      title,
      tokens: 9_000 + count * 13_700,
      ...options,
    });
    await (prompt ? session.prompt(prompt) : session.send('SessionStart'));
    return session;
  };
  const sonnet = { model: 'claude-sonnet-5-6' };
  await begin(95, site, '', '', { tokens: 0 });
  const server = await begin(48, site, 'Landing page hero', 'Start the dev server and tighten the hero', sonnet);
  await server.write('hero.css', lines(12));
  await server.run('npm run dev', { backgroundTaskId: 'dev' });
  await server.stop('The hero is tighter, and the server runs on port 5173.', [
    { id: 'dev', type: 'shell', status: 'running' },
  ]);
  const { child, done } = sandbox.start('sleep', ['60']);
  const killed = await begin(31, api, 'Upgrade to Python 3.14', 'Upgrade the service and fix what breaks', {
    env: { CLAUDE_PID: String(child.pid) },
  });
  child.kill('SIGKILL');
  await done;
  await killed.send('SessionEnd', { reason: 'other' });
  const cart = await begin(26, shop, 'Fix cart rounding', 'Totals are off by a cent when there is a discount');
  for (const command of ['git status --short', 'grep -rn "toFixed" src']) await cart.run(command);
  await cart.write('src/cart.ts', lines(24).replace('= 3;', '= 33;'));
  await cart.write('test/cart.test.ts', lines(41));
  await cart.start('Bash', { command: 'rm -rf ~' });
  await cart.run('npm test');
  await cart.stop('Rounding is **fixed** in `cart.ts`.\n\n- Totals are kept in cents.\n- All 41 tests pass.');
  const migration = await begin(14, api, 'Invoice tax migration', 'Move the tax rate into the invoices table');
  await migration.write('migrations/0042_tax.py', lines(18));
  await (await migration.ask('Bash', { command: 'alembic upgrade head' })).reply;
  const question = await begin(12, coupons, 'Coupon codes', 'Add coupon codes to the checkout');
  await question.write('src/coupons.ts', lines(64));
  await question.stop('Coupons work at the checkout.\n\nShould two coupons stack, or should the larger one win?');
  const overloaded = await begin(9, site, '翻译帮助页面', '把帮助页面翻译成简体中文', sonnet);
  await overloaded.send('StopFailure', { last_assistant_message: 'API Error: 529 Overloaded' });
  const tests = await begin(7, api, 'Flaky webhook test', 'Find out why test_webhook_retry fails one time in ten');
  await tests.start('Bash', { command: 'pytest tests/test_webhooks.py --count 200' });
  const audit = await begin(5, shop, 'Audit dependencies', 'Check each dependency for known problems');
  await audit.stop(
    'Three subagents are at it.',
    ['a', 'b', 'c'].map((id) => ({ id, type: 'subagent', status: 'running' })),
  );
  const store = await begin(3, coupons, 'Session store', 'Make logins survive a restart', sonnet);
  const options = [{ label: 'Redis' }, { label: 'Postgres' }];
  await (await store.ask('AskUserQuestion', { questions: [{ question: 'Where should sessions be stored?', options }] }))
    .reply;
  const docs = await begin(2, site, 'Rewrite the pricing FAQ', 'Rewrite the FAQ for the new plans');
  await docs.write('faq.md', lines(9));
  await begin(1, shop, 'Search autocomplete', 'Suggest products while the customer types');
  for (const [index, age] of ages.entries()) {
    const id = `session-${index + 1}`;
    engine.store.db.run('UPDATE session_activity SET changed_at = changed_at - ? WHERE session_id = ?', age, id);
    engine.store.db.run('UPDATE sessions SET ended_at = ended_at - ? WHERE id = ?', age, id);
  }
  await engine.close();
  return [
    ...['Invoice tax migration', 'Session store', 'Upgrade to Python 3.14', '翻译帮助页面'],
    ...['Landing page hero', 'Fix cart rounding', 'Coupon codes'],
    ...['Flaky webhook test', 'Audit dependencies', 'Rewrite the pricing FAQ', 'Search autocomplete', 'website'],
  ];
}
