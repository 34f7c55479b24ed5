import { Ellipsis, MessageSquare, Pin, PinOff, Terminal, Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Change, GitLine, Turn } from '../../src/features/backups/types';
import { oneLine } from '../../src/lib/text/excerpt';
import { groupBy } from '../../src/lib/text/group-by';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { IconButton } from '../components/button';
import { classes } from '../components/classes';
import { Highlighted } from '../components/code';
import { Scroller } from '../components/layout';
import { Menu } from '../components/menu';
import { Time } from '../components/time';
import { attempt } from '../components/toast';
import { VisibleText } from '../components/visible-text';
import { useSessions } from '../inbox/use-board';
import { useLanguage, useText } from '../shell/appearance';
import { setParams, usePlace } from '../shell/navigation';
import { useProjectName } from '../shell/project-names';
import { type BrowseProps, Browser, usePaging } from './browser';
import { FEW_CHANGES, FilesOfCall, useChanges } from './call-changes';
import { GitLines } from './git-lines';
import { nameOf, restoreTitle } from './restoring';
import { backupsText } from './texts';
import { UndoButton } from './undo-dialog';

/** A session's own row, or the row of one of its prompts. */
interface Entry {
  key: string;
  turn: Turn;
  isSession: boolean;
}

function entriesOf(turns: Turn[]): Entry[] {
  return [...groupBy(turns, (turn) => turn.sessionId || `restore ${turn.id}`).values()].flatMap((own) => {
    const latest = own[0] as Turn;
    const prompts = own.map((turn) => ({ key: String(turn.id), turn, isSession: false }));
    return latest.sessionId ? [{ key: latest.sessionId, turn: latest, isSession: true }, ...prompts] : prompts;
  });
}

function useTitle(turns: Turn[]): (entry: Entry) => string {
  const projectName = useProjectName();
  const sessionOf = useSessions(turns.map(({ sessionId }) => sessionId));
  const text = useText(backupsText);
  const language = useLanguage();
  return ({ turn, isSession }) => {
    const session = sessionOf(turn.sessionId);
    if (isSession && session?.title) return `${session.name} · ${projectName(turn.project)}`;
    if (isSession)
      return `${session?.name ?? projectName(turn.project)} · ${text.session} ${turn.sessionId.slice(0, 8)}`;
    if (!turn.restore) return oneLine(turn.prompt, 300) || text.noPrompt;
    const { tool, path } = turn.restore;
    const subject = path === null ? projectName(turn.project) : text.andMore(nameOf(path), turn.files - 1);
    return `${restoreTitle(tool)[language]} · ${subject}`;
  };
}

interface ToolCallProps {
  changes: Change[];
  lines: GitLine[];
  startsOpen: boolean;
}

function ToolCallRow({ changes, lines, startsOpen }: ToolCallProps): ReactElement {
  const text = useText(backupsText);
  const { callId, tool, summary, sessionId } = changes[0] ?? (lines[0] as GitLine);
  const savedAt = changes[0]?.savedAt ?? (lines[0] as GitLine).at;
  return (
    <section className="flex flex-col gap-1.5">
      {sessionId && (
        <div className="flex items-center gap-2">
          <h3 className="min-w-0 truncate font-semibold">{tool}</h3>
          <Time at={savedAt} className="flex-1 whitespace-nowrap text-muted text-xs" />
          <UndoButton variant="ghost" label={text.undoCall} scope={{ kind: 'call', callId }} subject={summary} />
        </div>
      )}
      {summary && (
        <code title={summary} className="line-clamp-3 whitespace-pre-wrap text-xs [overflow-wrap:anywhere]">
          <Highlighted language="bash">{summary}</Highlighted>
        </code>
      )}
      {lines.length > 0 && <GitLines lines={lines} />}
      {changes.length > 0 && <FilesOfCall changes={changes} startsOpen={startsOpen} />}
    </section>
  );
}

function Detail({ entry, query }: { entry: Entry; query: string }): ReactElement {
  const text = useText(backupsText);
  const title = useTitle([entry.turn])(entry);
  const { id: turnId, sessionId } = entry.turn;
  const filter = entry.isSession ? { sessionId } : { turnId };
  const { changes, footer } = useChanges({ ...filter, query });
  const gitLines = useQuery('backups.gitLines', query ? null : filter).data ?? [];
  const changesOf = groupBy(changes, (change) => String(change.callId));
  const linesOf = groupBy(gitLines, (line) => String(line.callId));
  const callIds = [...new Set([...changesOf.keys(), ...linesOf.keys()])].sort((a, b) => Number(b) - Number(a));
  const pinAll = async (isPinned: boolean): Promise<void> => {
    const all = await call('backups.changes', { ...filter, limit: Number.MAX_SAFE_INTEGER });
    await call('backups.pin', { ids: all.map((change) => change.id), isPinned });
  };
  return (
    <>
      <div className="flex flex-wrap items-center justify-end gap-2 border-b px-4 py-2">
        <h2 className="line-clamp-2 min-w-0 flex-1 basis-40 break-words font-semibold">
          <VisibleText>{title}</VisibleText>
        </h2>
        {entry.isSession ? (
          <UndoButton label={text.undoSession} scope={{ kind: 'session', sessionId }} />
        ) : (
          <UndoButton
            label={sessionId ? text.undoTurn : text.undoRestore}
            scope={{ kind: 'turn', turnId }}
            subject={entry.turn.prompt}
          />
        )}
        <Menu
          items={[
            { label: text.pinAll, icon: Pin, onSelect: () => attempt(pinAll(true)) },
            { label: text.unpinAll, icon: PinOff, onSelect: () => attempt(pinAll(false)) },
          ]}
        >
          <IconButton icon={Ellipsis} label={text.moreFor(title)} />
        </Menu>
      </div>
      <Scroller label={text.details}>
        {callIds.map((callId, at) => (
          <ToolCallRow
            key={callId}
            changes={changesOf.get(callId) ?? []}
            lines={linesOf.get(callId) ?? []}
            startsOpen={
              changes.length <= FEW_CHANGES || (at === 0 && (changesOf.get(callId) ?? []).length <= FEW_CHANGES)
            }
          />
        ))}
        {footer}
      </Scroller>
    </>
  );
}

export function SessionsTab({ project, query }: BrowseProps): ReactElement {
  const text = useText(backupsText);
  const { params } = usePlace();
  const { limit, loadMore } = usePaging();
  const { data, error } = useQuery('backups.turns', { project, query, limit });
  // A link may lead to something older than the list has loaded.
  const linked = useQuery(
    'backups.turns',
    params.session ? { sessionId: params.session, toolUseId: params.call, limit: 1 } : null,
  ).data?.[0];
  const turns = data && linked && !query && !data.some((turn) => turn.id === linked.id) ? [...data, linked] : data;
  const titleOf = useTitle(turns ?? []);
  const entries = turns && entriesOf(turns);
  const wanted = params.turn ?? (params.call ? String(linked?.id) : params.session);
  const selected = entries?.find((entry) => entry.key === wanted) ?? entries?.find((entry) => !entry.isSession);
  return (
    <Browser
      label={text.tabs.sessions}
      {...{ items: entries, selected, error, query }}
      keyOf={(entry) => entry.key}
      onSelect={({ key, isSession }) =>
        setParams({ turn: isSession ? undefined : key, session: isSession ? key : undefined, call: undefined })
      }
      onEndReached={() => data?.length === limit && loadMore()}
      detail={(entry) => <Detail key={entry.key} entry={entry} query={query} />}
    >
      {(entry) => {
        const { turn, isSession } = entry;
        const isPrompt = !isSession && turn.sessionId !== '';
        const Icon = isSession ? Terminal : isPrompt ? MessageSquare : Undo2;
        return (
          <div className={classes('flex items-center gap-2', isPrompt && 'pl-3')}>
            <Icon className="text-muted" />
            <div className="min-w-0">
              <div className={classes('truncate', !isPrompt && 'font-semibold')}>
                <VisibleText>{titleOf(entry)}</VisibleText>
              </div>
              <div className="truncate text-muted text-xs">
                <Time at={turn.at} />
                {!isSession && (turn.files > 0 || turn.gitCalls === 0) && ` · ${text.files(turn.files)}`}
                {!isSession && turn.gitCalls > 0 && ' · git'}
              </div>
            </div>
          </div>
        );
      }}
    </Browser>
  );
}
