import { eventInfo } from '../../../claude/events';
import {
  fieldApplies,
  HANDLER_SHAPES,
  type HandlerType,
  handlerTypesOn,
  isAsync,
} from '../../../claude/handler-fields';
import type { JsonObject, JsonPath } from '../../../text/json-value';
import { quoteForShell } from '../../../text/quote';
import { handlerText, listAt } from '../hook-list';
import { fixBy, fixByRemoving, fixTo, type Objection, objection, type Surroundings } from './finding';
import type { HookReading } from './hook-reading';
import { conditionObjections } from './matcher-rules';

/** A handler that the client accepts, with all that the rules ask about it. */
export interface Subject extends HookReading {
  event: string;
  matcher?: string;
  handler: JsonObject;
  type: HandlerType;
  path: JsonPath;
  surroundings: Surroundings;
}

type Rule = (subject: Subject) => Objection | Objection[] | false | undefined;

const CLIENT_VARIABLES =
  /^CLAUDE_(?:PROJECT_DIR|PID|CONFIG_DIR|EFFORT|CODE_(?!TOOL|FILE)\w+|ENV_FILE|PLUGIN_(?:ROOT|DATA|OPTION_\w+))$/;
/** Names that people expect to hold a part of the payload. */
const PAYLOAD_VARIABLES =
  /^(?:(?:CLAUDE_)?(?:CODE_)?(?:TOOL_\w+|FILES?|FILE_?PATHS?|FILE_?NAME|COMMAND|USER_PROMPT|NOTIFICATION|HOOK_\w+)|CLAUDE_(?:SESSION_ID|PROMPT|MESSAGE)|STDIN_JSON|ARGUMENTS|files?|file_?[pP]ath|filename|command|tool(?:_?[nN]ame|_input)?|prompt)$/;
const PATH_VARIABLES = new Set(['CLAUDE_PROJECT_DIR', 'CLAUDE_PLUGIN_ROOT', 'CLAUDE_ENV_FILE']);
const SAYS_BLOCK =
  /\b(?:block(?:ed|ing)?|den(?:y|ied)|refus\w+|forbid\w*|not allowed|protected|reject\w*)\b|禁止|拒绝|阻止/i;
const EXITS_TWO = /\bexit[ (]+2\b/;
const DECIDES = /permissionDecision|"decision\\?"\s*:/;

const at = ({ path }: Subject, field: string): JsonPath => [...path, field];
const canBlock = (event: string): boolean => /^(?:blocks|continues|decision)$/.test(eventInfo(event)?.blocking ?? '');

function unsetVariable(subject: Subject, name: string, hasFallback: boolean): Objection | undefined {
  const { event, runs, surroundings } = subject;
  const report = (isSure: boolean, en: string, zh: string): Objection => {
    const mayBeSet = hasFallback || runs.some(({ words }) => /^(?:\.|source|eval)$/.test(words[0] ?? ''));
    return objection('unset-variable', isSure && !mayBeSet ? 'error' : 'warning', at(subject, 'command'), [en, zh]);
  };
  if (name === 'CLAUDE_ENV_FILE' && !eventInfo(event)?.envFile) {
    return report(
      true,
      `${event} hooks get no $${name}, so it is empty. SessionStart hooks do.`,
      `${event} 钩子没有 $${name}，其值为空。SessionStart 钩子才有。`,
    );
  }
  if (name.startsWith('CLAUDE_PLUGIN_') && !hasFallback && !/^(?:plugin|loose)$/.test(surroundings.scope)) {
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

/** Judges a command line, or the text of a script that it runs. */
export function blockingObjections({ event, handler, path }: Subject, text: string): Objection[] {
  const on = [...path, 'command'];
  const exitsTwo = EXITS_TWO.test(text);
  const blocks = exitsTwo || DECIDES.test(text);
  if (!canBlock(event)) return [];
  if (isAsync(handler)) {
    if (!blocks || handler.asyncRewake === true) return [];
    const message: [string, string] = [
      'Claude Code does not wait for an async hook, so this one cannot block.',
      'Claude Code 不会等待异步钩子，因此它无法阻止操作。',
    ];
    return [
      objection('async-cannot-block', 'error', [...path, 'async'], message, { fix: fixByRemoving([...path, 'async']) }),
    ];
  }
  if (event === 'PermissionRequest') {
    if (!exitsTwo || DECIDES.test(text)) return [];
    return [
      objection('exit-code', 'warning', on, [
        'PermissionRequest ignores exit code 2. To deny, print a JSON decision.',
        'PermissionRequest 会忽略退出码 2。要拒绝，请输出 JSON 决定。',
      ]),
    ];
  }
  if (eventInfo(event)?.blocking === 'continues') {
    if (!(exitsTwo || /decision\W+block/.test(text)) || text.includes('stop_hook_active')) return [];
    return [
      objection('stop-loop', 'warning', on, [
        'This can make Claude carry on and never looks at stop_hook_active, so the turn may loop.',
        '它会让 Claude 继续工作，却从不检查 stop_hook_active，可能陷入循环。',
      ]),
    ];
  }
  if (blocks || handler.onFailure === 'block' || !/\bexit[ (]+1\b/.test(text)) return [];
  // A script may exit 1 for its own failures, so only a command line that says so is surely meant to block.
  const isInline = text === handlerText(handler);
  if (!isInline && !SAYS_BLOCK.test(text)) return [];
  const message: [string, string] = [
    'Exit code 1 only shows an error, and the action goes ahead. Exit code 2 blocks.',
    '退出码 1 只会显示错误，操作仍会继续。退出码 2 才能阻止。',
  ];
  return [objection('exit-code', isInline && SAYS_BLOCK.test(text) ? 'error' : 'warning', on, message)];
}

const RULES: Rule[] = [
  (subject) => {
    const { event, type } = subject;
    const allowed = handlerTypesOn(event).join(', ');
    const message: [string, string] = [
      `${event} does not run ${type} hooks. It runs: ${allowed}.`,
      `${event} 不会运行 ${type} 钩子。它支持：${allowed}。`,
    ];
    return !handlerTypesOn(event).includes(type) && objection('type-not-run', 'error', at(subject, 'type'), message);
  },
  (subject) => conditionObjections(subject.event, subject.matcher, subject.handler.if, at(subject, 'if')),
  (subject) => {
    const timeout = Number(subject.handler.timeout);
    const isLikelyMs = timeout >= 1000 && timeout % 500 === 0;
    // A permission request may really wait for hours.
    if (!isLikelyMs || (subject.event === 'PermissionRequest' && timeout % 1800 === 0)) return false;
    const minutes = Math.round(timeout / 60);
    const message: [string, string] = [
      `"timeout" is in seconds, so a hook that hangs holds Claude for ${minutes} minutes.`,
      `“timeout”的单位是秒，钩子卡住时会让 Claude 等待 ${minutes} 分钟。`,
    ];
    return objection('timeout-in-ms', 'warning', at(subject, 'timeout'), message, {
      fix: fixTo(at(subject, 'timeout'), timeout / 1000),
    });
  },
  (subject) =>
    Object.entries(subject.handler).flatMap(([field, value]) => {
      const path = at(subject, field);
      if ((field === 'enabled' && value === false) || (field === 'disabled' && value === true)) {
        return objection('ignored-field', 'warning', path, [
          `Claude Code has no "${field}": this hook runs. Switch it off in Hooktray instead.`,
          `Claude Code 没有“${field}”：此钩子仍会运行。请改在 Hooktray 中关闭它。`,
        ]);
      }
      if (field !== 'type' && !Object.hasOwn(HANDLER_SHAPES[subject.type].fields, field)) {
        return objection(
          'unknown-field',
          'info',
          path,
          [
            `Claude Code ignores "${field}", and drops it when it rewrites the file.`,
            `Claude Code 会忽略“${field}”，并在重写文件时将其删除。`,
          ],
          { onKey: true },
        );
      }
      const isIdle =
        field === 'once'
          ? value === true && subject.surroundings.scope !== 'plugin'
          : field !== 'if' && !fieldApplies(field, subject.event, subject.handler);
      return isIdle
        ? objection('ignored-field', 'info', path, [`"${field}" has no effect here.`, `“${field}”在此处不起作用。`], {
            onKey: true,
          })
        : [];
    }),
  (subject) => {
    const field = HANDLER_SHAPES[subject.type].required.find((name) => String(subject.handler[name]).trim() === '');
    return field
      ? objection('empty-field', 'error', at(subject, field), [
          `"${field}" is empty, so this hook does nothing.`,
          `“${field}”为空，此钩子什么也不做。`,
        ])
      : false;
  },
  (subject) =>
    subject.type === 'http' &&
    !/^\s*https?:/i.test(String(subject.handler.url)) &&
    objection('http-url', 'error', at(subject, 'url'), [
      'Only http:// and https:// addresses work, so every call fails.',
      '只支持 http:// 和 https:// 地址，每次调用都会失败。',
    ]),
  (subject) => {
    if (subject.type !== 'http') return false;
    const used = [...JSON.stringify(subject.handler.headers ?? {}).matchAll(/\$\{?([A-Z_][A-Z\d_]*)/g)].map(
      (match) => match[1],
    );
    const name = used.find((variable) => !listAt(subject.handler, ['allowedEnvVars']).includes(variable));
    return name
      ? objection('header-variable', 'warning', at(subject, 'headers'), [
          `$${name} is not in "allowedEnvVars", so it is sent empty.`,
          `$${name} 不在“allowedEnvVars”中，会以空值发送。`,
        ])
      : false;
  },
  (subject) =>
    /^(?:prompt|agent)$/.test(subject.type) &&
    eventInfo(subject.event)?.blocking === 'continues' &&
    !String(subject.handler.prompt).includes('stop_hook_active') &&
    objection('stop-loop', 'info', at(subject, 'prompt'), [
      'Each "not ok" makes Claude carry on. Tell the judge to answer ok when stop_hook_active is true, or the turn may loop.',
      '每次“不通过”都会让 Claude 继续。请让评判在 stop_hook_active 为 true 时回答通过，否则可能陷入循环。',
    ]),
  (subject) => {
    const error = subject.layers.find((layer) => layer.error)?.error;
    if (!error) return false;
    const [en, zh] = canBlock(subject.event)
      ? [' The shell then exits 2, which blocks.', '此时 shell 以 2 退出，会阻止操作。']
      : ['', ''];
    return objection('shell-syntax', 'error', at(subject, 'command'), [
      `The shell cannot read this command: ${error}.${en}`,
      `shell 无法解析此命令：${error}。${zh}`,
    ]);
  },
  (subject) => {
    const found = [...(subject.shell?.bashisms ?? [])];
    if (found.length === 0 || subject.shell?.error) return false;
    // These two mean something else to dash, but the command may still do its job.
    const fails = subject.surroundings.hasPlainSh && found.some((name) => name !== '&>' && name !== "$'…'");
    const [list, path] = [found.join(', '), at(subject, 'command')];
    const edit = { op: 'set', path, value: `bash -c ${quoteForShell(String(subject.handler.command))}` } as const;
    return objection(
      'bash-syntax',
      fails ? 'error' : 'warning',
      path,
      [
        `Hooks run under /bin/sh, whatever a #! line says. On Debian and Ubuntu it has no ${list}, so this goes wrong there.`,
        `无论 #! 行如何写，钩子都在 /bin/sh 下运行。在 Debian 和 Ubuntu 上它不支持 ${list}，会出错。`,
      ],
      { fix: fixBy('Run it with bash', '改用 bash 运行', edit) },
    );
  },
  (subject) => {
    const isSet = (name: string): boolean =>
      subject.layers.some(({ assigned }) => assigned.has(name)) || subject.surroundings.variables?.has(name) === true;
    const mentions = subject.layers.flatMap((layer) => layer.mentions).filter(({ name }) => !isSet(name));
    const lacksFallback = new Set(mentions.filter(({ hasFallback }) => !hasFallback).map(({ name }) => name));
    return [...new Set(mentions.map(({ name }) => name))].flatMap(
      (name) => unsetVariable(subject, name, !lacksFallback.has(name)) ?? [],
    );
  },
  (subject) => {
    const command = String(subject.handler.command);
    const bare = subject.shell?.mentions.filter(({ name, splits }) => splits && PATH_VARIABLES.has(name)) ?? [];
    if (!bare[0]) return false;
    const quoted = bare.reduceRight(
      (text, { pos, end }) => `${text.slice(0, pos)}"${text.slice(pos, end)}"${text.slice(end)}`,
      command,
    );
    const path = at(subject, 'command');
    const isExact = bare.every(({ pos, name }) => command.startsWith(name, pos + (command[pos + 1] === '{' ? 2 : 1)));
    return objection(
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
  (subject) => {
    const script = subject.scripts.find(({ path, afterCd }) => !afterCd && !/^(?:[/~$`%]|[A-Za-z]:)/.test(path));
    if (!script) return false;
    const [command, path] = [String(subject.handler.command), at(subject, 'command')];
    const [before = '', after, more] = command.split(script.path);
    const isPlain = subject.shell && after !== undefined && more === undefined && /^[^'"]*(?<!\S)$/.test(before);
    const value = `${before}"$CLAUDE_PROJECT_DIR"/${script.path.replace(/^\.\//, '')}${after}`;
    return objection(
      'relative-path',
      'warning',
      path,
      [
        `${script.path} is looked for in the current folder, so the hook fails after Claude runs cd.`,
        `${script.path} 是相对当前文件夹查找的，Claude 执行 cd 后钩子会失败。`,
      ],
      {
        fix:
          isPlain && subject.surroundings.scope !== 'plugin'
            ? fixBy('Start it from $CLAUDE_PROJECT_DIR', '改为从 $CLAUDE_PROJECT_DIR 开始', { op: 'set', path, value })
            : undefined,
      },
    );
  },
  (subject) => {
    const [command, path] = [String(subject.handler.command), at(subject, 'command')];
    const script =
      subject.shell &&
      subject.scripts.find(
        (use) => use.path.startsWith('~/') && ['"', "'"].some((quote) => command.includes(quote + use.path + quote)),
      );
    if (!script) return false;
    const value = command.replaceAll(`"${script.path}"`, () => `"$HOME${script.path.slice(1)}"`);
    return objection(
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
  (subject) => {
    if (subject.type !== 'command' || subject.handler.args === undefined) return false;
    const word = subject.runs[0]?.words.find((text) => /^(?:~\/|\$\{?HOME\b|\$CLAUDE_\w+\/)/.test(text));
    if (!word || subject.layers.length > 0) return false;
    const message: [string, string] = [
      `With "args" there is no shell, so ${word} is not expanded. Only \${CLAUDE_PROJECT_DIR} and a plugin's folders are.`,
      `使用“args”时没有 shell，${word} 不会被展开。只有 \${CLAUDE_PROJECT_DIR} 和插件文件夹会被替换。`,
    ];
    return objection('exec-form-expansion', 'error', at(subject, 'args'), message);
  },
  (subject) => subject.type === 'command' && blockingObjections(subject, handlerText(subject.handler)),
];

export function handlerObjections(subject: Subject): Objection[] {
  return RULES.flatMap((rule) => rule(subject) || []);
}
