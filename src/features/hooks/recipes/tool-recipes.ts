import { localized } from '../../../lib/text/localized';
import { quoteForShell } from '../../../lib/text/quote';
import { readListedPath } from './file-patterns';
import { commandHook, field, pathWord, type Recipe, type RecipeField, readPath, recipe } from './recipe';

const READ_PATH = readPath('.tool_input.file_path // .tool_input.notebook_path');
const EDIT_TOOLS = 'Edit|Write|NotebookEdit';
/** A command that starts with `$p` as whole words. */
const STARTS = '(.tool_input.command + " " | startswith($p + " "))';

const filesField = (initial: string): RecipeField => ({
  ...field('Files, separated by commas', '文件，用逗号分隔', initial),
  hint: localized(
    'As in the guard: a name matches in every folder, and a path starts at the project, at ~/ or at /.',
    '与防护规则相同：名称匹配所有文件夹，路径从项目、~/ 或 / 算起。',
  ),
});

export const TOOL_RECIPES: Recipe[] = [
  recipe({
    id: 'log-commands',
    title: localized('Log Bash commands', '记录 Bash 命令'),
    summary: localized(
      'Appends the time, folder and text of each command to a file. Secrets in commands are not masked.',
      '把每条命令的时间、文件夹和内容追加到文件。命令中的密钥不会被遮盖。',
    ),
    needs: ['jq'],
    builtIn: 'log',
    fields: { file: field('Log file', '日志文件', '~/.claude/bash-commands.log') },
    hooks: ({ file }) => [
      commandHook(
        'PreToolUse',
        'Bash',
        `umask 077; log=${pathWord(file)}; mkdir -p "\${log%/*}" && jq -r '[(now | todate), .cwd, .tool_input.command] | @tsv' >> "$log" || true`,
      ),
    ],
  }),
  recipe({
    id: 'format',
    title: localized('Format after edits', '编辑后格式化'),
    summary: localized(
      'Runs a formatter on each file that Claude edits. The path is its last argument.',
      '对 Claude 编辑的每个文件运行格式化工具，路径是最后一个参数。',
    ),
    needs: ['jq'],
    builtIn: 'format',
    fields: {
      command: field('Formatter', '格式化命令', 'npx --no-install prettier --write'),
      files: filesField('*.ts, *.tsx, *.js, *.jsx, *.css, *.json, *.md'),
    },
    hooks: ({ command, files }) => [
      commandHook('PostToolUse', 'Edit|Write', `${readListedPath(files)}; if [ -n "$f" ]; then ${command} "$f"; fi`, {
        timeout: 60,
      }),
    ],
  }),
  recipe({
    id: 'back-up',
    title: localized('Back up before edits', '编辑前备份'),
    summary: localized(
      'Copies a file before Claude edits it, and stops the edit if that fails. Changes made through Bash are not covered.',
      '在 Claude 编辑前复制文件，复制失败则阻止编辑。不涵盖通过 Bash 做的修改。',
    ),
    needs: ['jq'],
    builtIn: 'backups',
    fields: { folder: field('Backup folder', '备份文件夹', '~/.claude/edit-backups') },
    hooks: ({ folder }) => [
      commandHook(
        'PreToolUse',
        EDIT_TOOLS,
        `${READ_PATH} || exit 2; [ -f "$f" ] || exit 0; umask 077; backup=${pathWord(folder)}"$f.$(date +%Y%m%d-%H%M%S).$$"; mkdir -p "\${backup%/*}" && cp -p "$f" "$backup" || exit 2`,
      ),
    ],
  }),
  recipe({
    id: 'protect-files',
    title: localized('Block edits to protected files', '阻止修改受保护的文件'),
    summary: localized(
      'Exits 2 when an editing tool aims at one of these files, and tells Claude why. Bash is not covered.',
      '编辑工具要修改这些文件时以 2 退出，并告诉 Claude 原因。不涵盖 Bash。',
    ),
    needs: ['jq'],
    builtIn: 'guard',
    fields: {
      files: filesField('.env, .env.*, package-lock.json, .git'),
    },
    hooks: ({ files }) => [
      commandHook(
        'PreToolUse',
        EDIT_TOOLS,
        `${readListedPath(files, true)} || exit 2; if [ -n "$f" ]; then printf '%s is protected.\\n' "$f" >&2; exit 2; fi`,
      ),
    ],
  }),
  recipe({
    id: 'rewrite-input',
    title: localized("Rewrite a tool's input", '改写工具的输入'),
    summary: localized(
      'Replaces the start of a Bash command. The new command still needs its usual permission.',
      '替换 Bash 命令的开头。新命令仍需照常获得许可。',
    ),
    needs: ['jq'],
    fields: {
      from: field('Commands that start with', '命令开头为', 'npm'),
      to: field('Start with this instead', '改为', 'pnpm'),
    },
    hooks: ({ from, to }) => [
      commandHook(
        'PreToolUse',
        'Bash',
        `jq -c --arg p ${quoteForShell(from)} --arg to ${quoteForShell(to)} 'select${STARTS} | {hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: (.tool_input | .command |= $to + ltrimstr($p))}}'`,
      ),
    ],
  }),
  recipe({
    id: 'answer-permission',
    title: localized('Answer permission requests by rule', '按规则回答权限请求'),
    summary: localized(
      'Allows or denies Bash commands that start with these words. A command that chains, redirects or substitutes is never allowed.',
      '允许或拒绝以这些词开头的 Bash 命令。含串联、重定向或替换的命令绝不会被允许。',
    ),
    needs: ['jq'],
    fields: {
      start: field('Commands that start with', '命令开头为', 'npm test'),
      answer: field('Answer', '回答', 'allow', ['allow', 'deny']),
    },
    hooks: ({ start, answer }) => {
      const [test, decision] =
        answer === 'allow'
          ? [`(${STARTS} and (.tool_input.command | test("[^A-Za-z0-9 _./:=@,+-]") | not))`, '{behavior: "allow"}']
          : [STARTS, '{behavior: "deny", message: ($p + " is not allowed here.")}'];
      return [
        commandHook(
          'PermissionRequest',
          'Bash',
          `jq -c --arg p ${quoteForShell(start)} 'select${test} | {hookSpecificOutput: {hookEventName: "PermissionRequest", decision: ${decision}}}'`,
        ),
      ];
    },
  }),
  recipe({
    id: 'approve-docs',
    title: localized('Approve reads of documentation', '批准读取文档'),
    summary: localized(
      'Lets Claude read these files without asking, also outside the project. A symlink is still asked about.',
      '允许 Claude 不经询问读取这些文件，项目之外也一样。符号链接仍会询问。',
    ),
    needs: ['jq'],
    fields: { files: filesField('*.md, *.mdx, *.rst') },
    hooks: ({ files }) => [
      commandHook(
        'PreToolUse',
        'Read',
        `${readListedPath(files)}; if [ -n "$f" ] && [ ! -L "$f" ]; then echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","permissionDecisionReason":"Documentation"}}'; fi`,
      ),
    ],
  }),
];
