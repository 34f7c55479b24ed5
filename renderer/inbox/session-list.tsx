import { Bell, BellOff, Ellipsis, GitBranch, SquareArrowOutUpRight } from 'lucide-react';
import { lazy, type ReactElement, Suspense } from 'react';
import type { LiveSession, SessionStatus } from '../../src/features/sessions/types';
import { STATUS_WORDS } from '../../src/features/sessions/wording';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { projectName } from '../../src/store/project';
import { call } from '../bridge/call';
import { IconButton } from '../components/button';
import { Menu } from '../components/menu';
import { Badge, type Tone } from '../components/status';
import { Time } from '../components/time';
import { attempt } from '../components/toast';
import { useText } from '../shell/appearance';
import { navigate, setParams } from '../shell/navigation';
import { inboxText } from './texts';

const UndoLastPromptButton = lazy(async () => ({
  default: (await import('../backups/undo-prompt-button')).UndoLastPromptButton,
}));

const STATUS_TONES: Record<SessionStatus, Tone> = {
  ready: 'neutral',
  working: 'accent',
  waiting: 'warning',
  done: 'success',
  failed: 'danger',
};

function SessionRow({ session }: { session: LiveSession }): ReactElement {
  const text = useText(inboxText);
  const statusWords = useText(STATUS_WORDS);
  const { id: sessionId, project, branch, firstPrompt, status, muted } = session;
  const params = { project, session: sessionId };
  return (
    <li className="flex items-center gap-1 py-1.5 pr-3 pl-4">
      <div className="w-17 shrink-0">
        <Badge tone={STATUS_TONES[status]}>{statusWords[status]}</Badge>
      </div>
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <span title={project} className="max-w-[60%] shrink-0 truncate font-medium">
            {revealHidden(projectName(project))}
          </span>
          {branch && (
            <span className="flex min-w-0 items-center gap-0.5 text-muted text-xs">
              <GitBranch className="size-3!" />
              <span className="truncate">{revealHidden(branch)}</span>
            </span>
          )}
          <Time at={session.changedAt} className="shrink-0 text-muted text-xs" />
        </div>
        <div className="truncate text-muted text-xs">{revealHidden(firstPrompt) || text.noPrompt}</div>
      </div>
      <Suspense>
        <UndoLastPromptButton sessionId={sessionId} />
      </Suspense>
      {session.canJump && (
        <IconButton
          icon={SquareArrowOutUpRight}
          label={text.jump}
          onClick={() => attempt(call('inbox.jump', { sessionId }))}
        />
      )}
      <IconButton
        icon={muted ? BellOff : Bell}
        variant={muted ? 'primary' : 'ghost'}
        label={muted ? text.unmute : text.mute}
        onClick={() => attempt(call('inbox.muteSession', { sessionId, muted: !muted }))}
      />
      <Menu
        items={[
          { label: text.sessionHistory, onSelect: () => setParams({ session: sessionId }) },
          { label: text.sessionLog, onSelect: () => navigate({ view: 'log', params }) },
          { label: text.sessionBackups, onSelect: () => navigate({ view: 'backups', params }) },
        ]}
      >
        <IconButton icon={Ellipsis} label={text.more} />
      </Menu>
    </li>
  );
}

export function SessionList({ sessions }: { sessions: LiveSession[] }): ReactElement {
  const text = useText(inboxText);
  if (sessions.length === 0) return <p className="border-b px-4 py-3 text-muted">{text.noSessions}</p>;
  return (
    <ul aria-label={text.sessions} className="max-h-[38%] shrink-0 divide-y overflow-y-auto border-b">
      {sessions.map((session) => (
        <SessionRow key={session.id} session={session} />
      ))}
    </ul>
  );
}
