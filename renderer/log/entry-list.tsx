import { Bot, FilePen, Plug } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useLayoutEffect, useRef } from 'react';
import type { LogLine } from '../../src/features/log/types';
import { formatDuration } from '../../src/lib/text/duration';
import { fold, searchTerms } from '../../src/lib/text/search-words';
import { markStretches, type Stretch } from '../components/changed-words';
import { useShortPath } from '../components/path';
import { TONES } from '../components/status';
import { Time } from '../components/time';
import { VirtualList } from '../components/virtual-list';
import { VisibleText } from '../components/visible-text';
import { useLanguage, useText } from '../shell/appearance';
import { useProjectName } from '../shell/project-names';
import { OUTCOME_LOOKS, OutcomeIcon } from './outcome';
import { logText } from './texts';

const ROW_HEIGHT = 48;
const KIND_ICONS = { shell: undefined, edit: FilePen, mcp: Plug };

function Marked({ text, query }: { text: string; query: string }): ReactElement {
  const folded = fold(text);
  // Lower-casing changes the length of some text, and then the offsets of a match would be wrong.
  const terms = folded.length === text.length ? searchTerms(query) : [];
  const found = terms
    .map((term): Stretch => [folded.indexOf(term), folded.indexOf(term) + term.length])
    .filter(([start]) => start >= 0);
  const parts = markStretches([{ text }], found);
  return (
    <>
      {parts.map(({ text: part, className }, index) => {
        const Tag = className ? 'mark' : 'span';
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: parts have no identity but their place
          <Tag key={index} className={className && 'rounded-xs bg-warning-soft font-bold text-warning'}>
            <VisibleText>{part.replace(/\r?\n/g, ' ↵ ')}</VisibleText>
          </Tag>
        );
      })}
    </>
  );
}

function Line({ line, query, shown }: { line: LogLine; query: string; shown: string }): ReactElement {
  const projectName = useProjectName();
  const language = useLanguage();
  const text = logText[language];
  const { id, kind, outcome, exitCode, durationMs, project, agentType } = line;
  const KindIcon = KIND_ICONS[kind];
  const isPlain = outcome === 'succeeded' || project === '';
  return (
    <div className="flex items-center gap-2.5">
      <OutcomeIcon outcome={outcome} label={text.outcomes[outcome]} />
      <div className="min-w-0 flex-1 text-xs">
        <div className="flex items-center gap-1.5">
          {KindIcon && <KindIcon className="size-3.5! text-muted" />}
          <span className="truncate font-mono">
            <Marked text={shown} query={query} />
          </span>
        </div>
        <div className="flex items-center gap-2 whitespace-nowrap text-muted">
          <span className="truncate">{project === '' ? text.imported : projectName(project)}</span>
          {agentType !== null && <Bot role="img" aria-label={text.facts.subagent} className="size-3.5!" />}
          {!isPlain && (
            <span className={TONES[OUTCOME_LOOKS[outcome].tone].text}>
              {exitCode ? text.exit(exitCode) : text.outcomes[outcome]}
            </span>
          )}
          {durationMs !== null && <span className="tabular-nums">{formatDuration(durationMs, language)}</span>}
          <Time at={id} className="ml-auto tabular-nums" />
        </div>
      </div>
    </div>
  );
}

interface EntryListProps {
  lines: LogLine[];
  query: string;
  selectedId: number | undefined;
  onSelect(line: LogLine): void;
  onEndReached(): void;
  onKeyDown(event: KeyboardEvent): void;
}

export function EntryList({ lines, query, selectedId, onKeyDown, ...events }: EntryListProps): ReactElement {
  const text = useText(logText);
  const shortPath = useShortPath();
  const frame = useRef<HTMLDivElement>(null);
  const newestId = useRef(lines[0]?.id);
  // New entries must not push away what someone has scrolled down to read.
  useLayoutEffect(() => {
    const added = lines.findIndex((line) => line.id <= (newestId.current ?? Infinity));
    const scroller = frame.current?.firstElementChild;
    if (scroller && scroller.scrollTop > 0 && added > 0) scroller.scrollTop += added * ROW_HEIGHT;
    newestId.current = lines[0]?.id;
  }, [lines]);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the list box inside
    <div ref={frame} className="flex min-h-0 flex-1 flex-col *:[overflow-anchor:none]" onKeyDown={onKeyDown}>
      <VirtualList
        label={text.list}
        items={lines}
        keyOf={(line) => line.id}
        rowHeight={ROW_HEIGHT}
        selectedKey={selectedId}
        {...events}
      >
        {(line) => (
          <Line
            line={line}
            query={query}
            shown={line.kind === 'edit' ? shortPath(line.preview, line.project) : line.preview}
          />
        )}
      </VirtualList>
    </div>
  );
}
