import { sep } from 'node:path';
import { judge } from '../../agents/claude/rules/judge';
import { meets } from '../../agents/claude/rules/matching';
import { reasonOf } from '../../agents/claude/rules/reasons';
import type { Cause, Judgement, Place } from '../../agents/claude/rules/types';
import type { Delivery } from '../../core/delivery';
import type { Engine } from '../../core/engine';
import type { Locations } from '../../store/locations';
import { rulebookAt } from './rulebook';
import type { ClientVerdict } from './types';

export const shortPathIn =
  ({ root, home }: Place) =>
  (path: string): string => {
    if (path.startsWith(root + sep)) return path.slice(root.length + 1);
    return path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;
  };

export function verdictOnCommand(
  locations: Locations,
  cwd: string,
  command: string,
  isPowerShell = false,
): ClientVerdict {
  const { rules, place } = rulebookAt(locations, cwd);
  const { outcome, causes } = judge({ name: isPowerShell ? 'PowerShell' : 'Bash', input: { command } }, rules, place);
  return { outcome, reason: reasonOf(causes[0] as Cause, shortPathIn(place)) };
}

export function judgeDelivery(
  delivery: Delivery<'call-start' | 'request'>,
  engine: Engine,
): Judgement & { place: Place } {
  const { call, client, cwd, project, permissionMode } = delivery;
  const folders = { home: engine.store.locations.home, claude: client.configFolder };
  const { rules, place } = rulebookAt(folders, client.startFolder ?? project.root, project.repository);
  return { ...judge(call, { ...rules, mode: permissionMode }, { ...place, cwd }), place };
}

/**
 * Why the client asks, now that it does. Its suggestions name the parts that it found no rule for, which settles what
 * the files cannot: the rules of this session, and the commands that it takes for read-only.
 */
export function causesOf(request: Delivery<'request'>, judgement: Judgement, place: Place): Cause[] {
  const sure = judgement.causes.filter(
    ({ kind }) => !['unknown', 'mode', 'allow-rule', 'read-only', 'accepts-edits', 'deny-rule'].includes(kind),
  );
  const suggested = request.suggestions
    .flatMap((suggestion) => (suggestion.type === 'addRules' ? suggestion.rules : []))
    .map(
      ({ toolName: tool, ruleContent: content }) =>
        ({ rule: { tool, content }, list: 'allow', scope: 'local' }) as const,
    );
  const isNamed = ({ need }: Cause): boolean =>
    need !== undefined && suggested.some((rule) => meets(rule, need, place));
  const named = [...sure, ...judgement.doubts].filter(isNamed);
  const isCommand = ({ need }: Cause): boolean => need?.tool === 'Bash';
  const found = named.some(isCommand)
    ? [...sure.filter((cause) => !isCommand(cause)), ...named.filter(isCommand)]
    : [...new Set([...sure, ...named])];
  // With nothing else to ask about, a lone doubt about a tool or a host is the reason.
  const [doubt] = judgement.doubts;
  if (found.length === 0 && doubt && request.call.name !== 'Bash') found.push(doubt);
  if (request.openCall?.start.reply.stop) return [{ kind: 'guard' }, ...found];
  return found.length > 0 ? found : [{ kind: 'unexplained' }];
}
