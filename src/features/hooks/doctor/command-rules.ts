import { eventInfo } from '../../../agents/claude/events';
import { quoteForShell } from '../../../lib/text/quote';
import { blockingIssues, canBlock } from './blocking-rules';
import { at, type CheckedHook, type Rule } from './checked-hook';
import { fixBy, type Issue, issue } from './finding';
import { isRelative } from './hook-reading';
import type { Run, ShellFacts } from './shell-facts';

const CLIENT_VARIABLES =
  /^CLAUDE_(?:PROJECT_DIR|PID|CONFIG_DIR|EFFORT|CODE_(?!TOOL|FILE)\w+|ENV_FILE|PLUGIN_(?:ROOT|DATA|OPTION_\w+))$/;
/** Names that people expect to hold a part of the payload. */
const PAYLOAD_VARIABLES =
  /^(?:(?:CLAUDE_)?(?:CODE_)?(?:TOOL_\w+|FILES?|FILE_?PATHS?|FILE_?NAME|COMMAND|USER_PROMPT|NOTIFICATION|HOOK_\w+)|CLAUDE_(?:SESSION_ID|PROMPT|MESSAGE)|STDIN_JSON|ARGUMENTS|files?|file_?[pP]ath|filename|command|tool(?:_?[nN]ame|_input)?|prompt)$/;
const PATH_VARIABLES = new Set(['CLAUDE_PROJECT_DIR', 'CLAUDE_PLUGIN_ROOT', 'CLAUDE_ENV_FILE']);

function unsetVariable(checked: CheckedHook, runs: Run[], name: string, hasFallback: boolean): Issue | undefined {
  const { event, context } = checked;
  const report = (isSure: boolean, en: string, zh: string): Issue => {
    const mayBeSet = hasFallback || runs.some(({ words }) => /^(?:\.|source|eval)$/.test(words[0] ?? ''));
    return issue('unset-variable', isSure && !mayBeSet ? 'error' : 'warning', at(checked, 'command'), [en, zh]);
  };
  if (name === 'CLAUDE_ENV_FILE' && !eventInfo(event)?.envFile) {
    return report(
      true,
      `${event} hooks get no $${name}, so it is empty. SessionStart hooks do.`,
      `${event} 钩子没有 $${name}，其值为空。SessionStart 钩子才有。`,
    );
  }
  if (name.startsWith('CLAUDE_PLUGIN_') && !hasFallback && !/^(?:plugin|loose)$/.test(context.scope)) {
    return report(
      true,
      `Only a plugin's hooks get $${name}, so it is empty here.`,
      `只有插件的钩子才有 $${name}，此处为空。`,
    );
  }
  const isPayload = PAYLOAD_VARIABLES.test(name);
  if (!isPayload && (!name.startsWith('CLAUDE_') || CLIENT_VARIABLES.test(name) || hasFallback)) return undefined;
  return report(
    isPayload,
    `Claude Code never sets $${name}, so it is empty. The event arrives as JSON on stdin: read it with, say, jq -r .tool_input.file_path.`,
    `Claude Code 从不设置 $${name}，其值为空。事件以 JSON 形式从 stdin 传入，可用 jq -r .tool_input.file_path 等方式读取。`,
  );
}

/** Judges a command line with the scripts inside it, or one script file. */
export function unsetVariables(checked: CheckedHook, layers: ShellFacts[]): Issue[] {
  const isSet = (name: string): boolean =>
    [...layers, ...checked.layers].some(({ assigned }) => assigned.has(name)) ||
    checked.context.variables?.has(name) === true;
  const hasFallback = new Map<string, boolean>();
  for (const layer of layers) {
    for (const mention of layer.mentions) {
      if (!isSet(mention.name))
        hasFallback.set(mention.name, mention.hasFallback && hasFallback.get(mention.name) !== false);
    }
  }
  return [...hasFallback].flatMap(
    ([name, always]) =>
      unsetVariable(
        checked,
        layers.flatMap(({ runs }) => runs),
        name,
        always,
      ) ?? [],
  );
}

/** These mean something else to dash, but the command may still do its job. */
const MISREAD = new Set(['&>', "$'…'", '{a,b}', 'echo -e']);

/** The constructs that macOS's /bin/sh lacks. It is bash 3.2 in POSIX mode, and accepts the rest of bash's syntax. */
const NOT_ON_MACOS = new Set(['<( )', '${name^^}', 'mapfile', 'readarray']);

/** For text that /bin/sh runs. */
export function bashSyntax(checked: CheckedHook, { bashisms, error, mentions }: ShellFacts): Issue | undefined {
  if (bashisms.size === 0 || error) return undefined;
  const asksForBash = mentions.some(({ name }) => name === 'BASH_VERSION');
  const { hasPlainSh, system } = checked.context;
  const onMac = system === 'darwin' ? [...bashisms].filter((name) => NOT_ON_MACOS.has(name)) : [];
  const fails = !asksForBash && (onMac.length > 0 || (hasPlainSh && [...bashisms].some((name) => !MISREAD.has(name))));
  const [list, en, zh] =
    onMac.length > 0
      ? [onMac.join(', '), 'macOS', 'macOS']
      : [[...bashisms].join(', '), 'Debian and Ubuntu', 'Debian 和 Ubuntu'];
  return issue('bash-syntax', fails ? 'error' : 'warning', at(checked, 'command'), [
    `This runs under /bin/sh, not bash. On ${en} that shell has no ${list}, so the hook goes wrong there.`,
    `它在 /bin/sh 而不是 bash 下运行。在 ${zh} 上该 shell 不支持 ${list}，钩子会出错。`,
  ]);
}

export const COMMAND_RULES: Rule[] = [
  (checked) => {
    const error = checked.layers.find((layer) => layer.error)?.error;
    if (!error) return false;
    const [en, zh] = canBlock(checked.event)
      ? [' The shell then exits 2, which blocks.', '此时 shell 以 2 退出，会阻止操作。']
      : ['', ''];
    return issue('shell-syntax', 'error', at(checked, 'command'), [
      `The shell cannot read this command: ${error}.${en}`,
      `shell 无法解析此命令：${error}。${zh}`,
    ]);
  },
  (checked) => {
    const path = at(checked, 'command');
    const value = `bash -c ${quoteForShell(String(checked.handler.command))}`;
    const found = checked.shell && bashSyntax(checked, checked.shell);
    return found && { ...found, fix: fixBy('Run it with bash', '改用 bash 运行', { op: 'set', path, value }) };
  },
  (checked) => unsetVariables(checked, checked.layers),
  (checked) => {
    const command = String(checked.handler.command);
    const bare = checked.shell?.mentions.filter(({ name, splits }) => splits && PATH_VARIABLES.has(name)) ?? [];
    if (!bare[0]) return false;
    const quoted = bare.reduceRight(
      (text, { pos, end }) => `${text.slice(0, pos)}"${text.slice(pos, end)}"${text.slice(end)}`,
      command,
    );
    const path = at(checked, 'command');
    const isExact = bare.every(({ pos, name }) => command.startsWith(name, pos + (command[pos + 1] === '{' ? 2 : 1)));
    return issue(
      'unquoted-path',
      'warning',
      path,
      [
        `$${bare[0].name} is not in quotes, so the hook breaks in a folder with a space in its path.`,
        `$${bare[0].name} 没有加引号，路径中含空格时钩子会出错。`,
      ],
      { fix: isExact ? fixBy('Add the quotes', '加上引号', { op: 'set', path, value: quoted }) : undefined },
    );
  },
  (checked) => {
    const script = checked.scripts.find(({ path }) => isRelative(path));
    if (!script) return false;
    const [command, path] = [String(checked.handler.command), at(checked, 'command')];
    const [before = '', after, more] = command.split(script.path);
    const isPlain = checked.shell && after !== undefined && more === undefined && /^[^'"]*(?<!\S)$/.test(before);
    const value = `${before}"$CLAUDE_PROJECT_DIR"/${script.path.replace(/^\.\//, '')}${after}`;
    return issue(
      'relative-path',
      'warning',
      path,
      [
        `${script.path} is looked for in the current folder, so the hook fails after Claude runs cd.`,
        `${script.path} 是相对当前文件夹查找的，Claude 执行 cd 后钩子会失败。`,
      ],
      {
        fix:
          isPlain && checked.context.scope !== 'plugin'
            ? fixBy('Start it from $CLAUDE_PROJECT_DIR', '改为从 $CLAUDE_PROJECT_DIR 开始', { op: 'set', path, value })
            : undefined,
      },
    );
  },
  (checked) => {
    const [command, path] = [String(checked.handler.command), at(checked, 'command')];
    const script =
      checked.shell &&
      checked.scripts.find(
        (use) => use.path.startsWith('~/') && ['"', "'"].some((quote) => command.includes(quote + use.path + quote)),
      );
    if (!script) return false;
    const value = command.replaceAll(`"${script.path}"`, () => `"$HOME${script.path.slice(1)}"`);
    return issue(
      'quoted-tilde',
      script.isConditional ? 'warning' : 'error',
      path,
      [
        `A ~ inside quotes is not the home folder, so ${script.path} is not found.`,
        `引号中的 ~ 不代表主文件夹，因此找不到 ${script.path}。`,
      ],
      { fix: value === command ? undefined : fixBy('Use $HOME', '改用 $HOME', { op: 'set', path, value }) },
    );
  },
  (checked) => {
    if (checked.type !== 'command' || checked.handler.args === undefined) return false;
    const word = checked.runs[0]?.words.find((text) => /^(?:~\/|\$\{?HOME\b|\$CLAUDE_\w+\/)/.test(text));
    if (!word || checked.layers.length > 0) return false;
    const message: [string, string] = [
      `With "args" there is no shell, so ${word} is not expanded. Only \${CLAUDE_PROJECT_DIR} and a plugin's folders are.`,
      `使用“args”时没有 shell，${word} 不会被展开。只有 \${CLAUDE_PROJECT_DIR} 和插件文件夹会被替换。`,
    ];
    return issue(
      'exec-form-expansion',
      checked.scripts[0]?.path === word ? 'error' : 'warning',
      at(checked, 'args'),
      message,
    );
  },
  (checked) => {
    const command = String(checked.handler.command);
    if (
      checked.type !== 'command' ||
      checked.handler.args === undefined ||
      !/^[\w.-]+\s[^/\\]*$|^[\w-]+\s+[-"'$~./]/.test(command)
    )
      return false;
    return issue('exec-form-spaces', 'error', at(checked, 'command'), [
      'With "args", all of "command" is the name of one program, so it is not found. Move its other words into "args".',
      '使用“args”时，整个“command”被当作一个程序名，因此找不到它。请把其余的词移到“args”中。',
    ]);
  },
  (checked) => checked.type === 'command' && blockingIssues(checked),
];
