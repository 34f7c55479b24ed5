import { eventInfo } from '../../../agents/claude/events';
import { fieldApplies, HANDLER_SHAPES, handlerTypesOn } from '../../../agents/claude/handler-fields';
import { listAt } from '../hook-list';
import { COMMAND_RULES } from './command-rules';
import { fixTo, type Objection, objection } from './finding';
import { conditionObjections } from './matcher-rules';
import { at, type Rule, type Subject } from './subject';
import { WINDOWS_RULES } from './windows-rules';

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
  ...COMMAND_RULES,
  ...WINDOWS_RULES,
];

export function handlerObjections(subject: Subject): Objection[] {
  return RULES.flatMap((rule) => rule(subject) || []);
}
