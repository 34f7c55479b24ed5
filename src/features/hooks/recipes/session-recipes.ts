import { localized } from '../../../lib/text/localized';
import { quoteForShell } from '../../../lib/text/quote';
import { commandHook, field, pathWord, type Recipe, readPath, recipe } from './recipe';

const IN_PROJECT = 'cd "$CLAUDE_PROJECT_DIR" || exit 0';
/** The person's own command line, whatever it chains or ends with. */
const wrapped = (command: string): string => `sh -c ${quoteForShell(command)}`;

export const SESSION_RECIPES: Recipe[] = [
  recipe({
    id: 'python-venv',
    title: localized('Activate a Python venv', '激活 Python 虚拟环境'),
    summary: localized(
      "Makes every Bash call of the session use the project's virtual environment.",
      '让会话中的每次 Bash 调用都使用项目的虚拟环境。',
    ),
    needs: [],
    builtIn: 'environment',
    fields: { folder: field('Environment folder', '环境文件夹', '.venv') },
    hooks: ({ folder }) => [
      commandHook(
        'SessionStart',
        undefined,
        `bash -c ${quoteForShell(`for d in bin Scripts; do a=${pathWord(folder)}/$d/activate; [ ! -f "$a" ] || printf ". %q\\n" "$a" >> "$CLAUDE_ENV_FILE"; done`)}`,
      ),
    ],
  }),
  recipe({
    id: 'nvm',
    title: localized('Switch Node with nvm', '用 nvm 切换 Node'),
    summary: localized(
      'Puts the Node version of .nvmrc, or else the one given here, first on the PATH of every Bash call.',
      '把 .nvmrc 指定的 Node 版本（没有则用此处的版本）放到每次 Bash 调用的 PATH 最前面。',
    ),
    needs: ['nvm'],
    builtIn: 'environment',
    fields: { version: field('Version without an .nvmrc', '没有 .nvmrc 时的版本', 'default') },
    hooks: ({ version }) => {
      const script = `${IN_PROJECT}; . "\${NVM_DIR:-$HOME/.nvm}/nvm.sh" --no-use; if [ -f .nvmrc ]; then nvm use; else nvm use "$1"; fi >&2 && printf "export PATH=%q:\\"\\$PATH\\"\\n" "$NVM_BIN" >> "$CLAUDE_ENV_FILE"`;
      return [commandHook('SessionStart', undefined, `bash -c ${quoteForShell(script)} nvm ${quoteForShell(version)}`)];
    },
  }),
  recipe({
    id: 'install-dependencies',
    title: localized('Install dependencies at session start', '会话开始时安装依赖'),
    summary: localized(
      "Runs the install when its result is missing. That runs the project's install scripts, so keep it in a project's file.",
      '安装结果不存在时运行安装。这会执行项目的安装脚本，因此请放在项目的文件中。',
    ),
    needs: [],
    fields: {
      command: field('Command', '命令', 'npm ci'),
      manifest: field('If this file exists', '若此文件存在', 'package-lock.json'),
      result: field('And this does not', '且此项不存在', 'node_modules'),
    },
    hooks: ({ command, manifest, result }) => [
      commandHook(
        'SessionStart',
        'startup',
        `${IN_PROJECT}; if [ -e ${pathWord(manifest)} ] && [ ! -e ${pathWord(result)} ]; then ${wrapped(command)} >&2; fi`,
        { timeout: 600, statusMessage: 'Installing dependencies' },
      ),
    ],
  }),
  recipe({
    id: 'add-context',
    title: localized('Add context to each prompt', '为每条提示添加上下文'),
    summary: localized(
      'Sends Claude a note and the output of a command along with every prompt.',
      '随每条提示向 Claude 发送一段说明和一条命令的输出。',
    ),
    needs: [],
    fields: {
      note: field('Note', '说明', 'The working tree now:'),
      command: field('Command', '命令', 'git status --short --branch'),
    },
    hooks: ({ note, command }) => [
      commandHook(
        'UserPromptSubmit',
        undefined,
        `printf '%s\\n' ${quoteForShell(note)}; ${wrapped(command)} 2>/dev/null | head -c 8000`,
      ),
    ],
  }),
  recipe({
    id: 'reject-prompt',
    title: localized('Reject prompts that match a pattern', '拒绝匹配某模式的提示'),
    summary: localized(
      'Drops a prompt before it leaves your machine, and shows you why.',
      '在提示离开本机前将其丢弃，并告诉你原因。',
    ),
    needs: ['jq'],
    fields: {
      pattern: field(
        'Extended regular expression, in any case',
        '扩展正则表达式，不区分大小写',
        '(password|secret|api[_-]?key) *[:=]',
      ),
      message: field('Message', '消息', 'This prompt seems to hold a secret.'),
    },
    hooks: ({ pattern, message }) => [
      commandHook(
        'UserPromptSubmit',
        undefined,
        `p=$(jq -r .prompt) || exit 2; printf '%s\\n' "$p" | grep -Eiq -e ${quoteForShell(pattern)}; [ $? -eq 1 ] || { printf '%s\\n' ${quoteForShell(message)} >&2; exit 2; }`,
      ),
    ],
  }),
  recipe({
    id: 'save-transcript',
    title: localized('Save the transcript before compaction', '压缩前保存对话记录'),
    summary: localized(
      'Keeps a dated copy of the whole conversation each time it is about to be summarised.',
      '每次对话即将被压缩时，保存一份带日期的完整副本。',
    ),
    needs: ['jq'],
    fields: { folder: field('Folder', '文件夹', '~/.claude/transcripts') },
    hooks: ({ folder }) => [
      commandHook(
        'PreCompact',
        undefined,
        `${readPath('.transcript_path')}; [ -f "$f" ] || exit 0; umask 077; d=${pathWord(folder)}; mkdir -p "$d" && cp "$f" "$d/$(date +%Y%m%d-%H%M%S)-\${f##*/}"`,
      ),
    ],
  }),
  recipe({
    id: 'clean-up',
    title: localized('Clean up at session end', '会话结束时清理'),
    summary: localized(
      'Runs a command in the project when a session ends, with more time than the 1.5 seconds that such hooks get by default.',
      '会话结束时在项目中运行一条命令，时限比此类钩子默认的 1.5 秒更长。',
    ),
    needs: [],
    fields: { command: field('Command', '命令', 'rm -f .claude/scratch/*.tmp') },
    hooks: ({ command }) => [
      commandHook('SessionEnd', undefined, `${IN_PROJECT}; ${wrapped(command)}`, { timeout: 30 }),
    ],
  }),
  recipe({
    id: 'test-before-stop',
    title: localized('Run tests before Stop', '结束前运行测试'),
    summary: localized(
      'Sends failing tests back to Claude once per turn, so that it cannot loop.',
      '每轮把失败的测试发回给 Claude 一次，因此不会陷入循环。',
    ),
    needs: ['jq'],
    fields: { command: field('Command', '命令', 'npm test') },
    hooks: ({ command }) => [
      commandHook(
        'Stop',
        undefined,
        `[ "$(jq -j .stop_hook_active)" = false ] || exit 0; ${IN_PROJECT}; out=$(${wrapped(command)} 2>&1) || { echo 'The tests fail:' >&2; printf '%s\\n' "$out" | tail -n 40 >&2; exit 2; }`,
        { timeout: 600, statusMessage: 'Running the tests' },
      ),
    ],
  }),
  recipe({
    id: 'really-finished',
    title: localized('Is the task really finished?', '任务真的完成了吗？'),
    summary: localized(
      'A model judges the work when Claude or a subagent stops. Each check is one more model request.',
      'Claude 或子代理停止时，由模型评判工作是否完成。每次检查都会多一次模型请求。',
    ),
    needs: [],
    fields: {
      criteria: field(
        'Finished means',
        '完成的标准',
        'Everything that was asked for is done, and no error is left unresolved.',
      ),
    },
    hooks: ({ criteria }) =>
      ['Stop', 'SubagentStop'].map((event) => ({
        event,
        handler: {
          type: 'prompt',
          prompt: `Decide whether the task is finished. Finished means: ${criteria}\nIf stop_hook_active is true in the event below, answer ok. Otherwise, if work remains, answer not ok and name it.\n$ARGUMENTS`,
        },
      })),
  }),
];
