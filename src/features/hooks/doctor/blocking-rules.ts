import { eventInfo } from '../../../claude/events';
import { isAsync } from '../../../claude/handler-fields';
import { handlerText } from '../hook-list';
import { fixByRemoving, type Objection, objection } from './finding';
import type { Subject } from './subject';

const SAYS_BLOCK =
  /\b(?:block(?:ed|ing)?|den(?:y|ied)|refus\w+|forbid\w*|not allowed|protected|reject\w*)\b|禁止|拒绝|阻止/i;
const EXITS_TWO = /\bexit[ (]+2\b/;
const DECIDES = /permissionDecision|\bdecision\W{0,3}:/;
/** Narrower than DECIDES: a hook that only logs a field named "decision" is fine in the background. */
const REFUSES = /(?:permissionDecision|\bdecision|\bbehavior)\W{1,8}(?:block|deny|ask)\b/;
const LOOKS_FOR_PROGRAM = /\b(?:command -v|which|hash)\s/;

export const canBlock = (event: string): boolean =>
  /^(?:blocks|continues|decision)$/.test(eventInfo(event)?.blocking ?? '');

/** Judges a command line, or the text of a script that it runs. */
export function blockingObjections({ event, handler, path }: Subject, text: string): Objection[] {
  const on = [...path, 'command'];
  const exitsTwo = EXITS_TWO.test(text);
  const blocks = exitsTwo || DECIDES.test(text);
  if (!canBlock(event)) return [];
  if (isAsync(handler)) {
    if (!(exitsTwo || REFUSES.test(text)) || handler.asyncRewake === true) return [];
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
  // Exit code 1 is the right way to say that a program is missing.
  const isSure = isInline && SAYS_BLOCK.test(text) && !LOOKS_FOR_PROGRAM.test(text);
  return [objection('exit-code', isSure ? 'error' : 'warning', on, message)];
}
