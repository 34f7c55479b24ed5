import { CONNECTED_EVENTS, type ConnectedEvent } from '../agents/claude/payload';
import { commandOf, editedPath } from '../agents/claude/tools';
import type { Delivery, Step } from '../core/delivery';

export interface StepEntry {
  name: string;
  load(): Promise<Step>;
  events: readonly ConnectedEvent[];
  /** A test that needs no import, so that a run-once hook loads only the steps it uses. */
  wants?(delivery: Delivery, isLive: boolean): boolean;
  /** What the person is asked when this step fails on the delivery. Without it, the failure is only recorded. */
  askOnFailure?(delivery: Delivery): string | undefined;
  /** The step waits for a person, so the deadline starts again after it. */
  waits?: true;
}

const TURN_ENDS = ['Stop', 'StopFailure', 'SubagentStop', 'Interrupt', 'SessionEnd'] as const;

const hasSession = ({ payload }: Delivery): boolean => payload.session_id !== '';

const mayChangeFiles = ({ tool }: Delivery): boolean =>
  !tool || editedPath(tool) !== undefined || commandOf(tool) !== undefined || tool.name.startsWith('mcp__');

/** In the order they run. The guard is first because it needs no database. */
export const STEPS: readonly StepEntry[] = [
  {
    name: 'guard',
    load: () => import('../features/guard/step'),
    events: ['PreToolUse'],
    askOnFailure: () => 'Hooktray could not check this call',
  },
  { name: 'sessions', load: () => import('../features/sessions/step'), events: CONNECTED_EVENTS, wants: hasSession },
  { name: 'environment', load: () => import('../features/environment/step'), events: ['SessionStart', 'CwdChanged'] },
  {
    name: 'format',
    load: () => import('../features/format/step'),
    events: ['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'Stop'],
    wants: ({ tool }) => !tool || editedPath(tool) !== undefined,
  },
  {
    name: 'backups',
    load: () => import('../features/backups/backups-pending'),
    events: ['PermissionRequest'],
    wants: mayChangeFiles,
  },
  {
    name: 'requests',
    load: () => import('../features/requests/step'),
    events: CONNECTED_EVENTS,
    wants: ({ event }, isLive) => isLive || event === 'PermissionRequest',
    waits: true,
  },
  {
    name: 'backups',
    load: () => import('../features/backups/step'),
    events: [
      'SessionStart',
      'UserPromptSubmit',
      'PreToolUse',
      'PermissionRequest',
      'PermissionDenied',
      'PostToolUse',
      'PostToolUseFailure',
      ...TURN_ENDS,
    ] as ConnectedEvent[],
    wants: mayChangeFiles,
    askOnFailure: ({ event, tool }) =>
      event === 'PreToolUse' && tool && !tool.name.startsWith('mcp__')
        ? 'Hooktray could not back up the files that this call may change'
        : undefined,
  },
  { name: 'log', load: () => import('../features/log/step'), events: CONNECTED_EVENTS },
  {
    name: 'hooks',
    load: () => import('../features/hooks/step'),
    events: CONNECTED_EVENTS,
    wants: (_, isLive) => isLive,
  },
  { name: 'inbox', load: () => import('../features/alerts/step'), events: CONNECTED_EVENTS, wants: hasSession },
];
