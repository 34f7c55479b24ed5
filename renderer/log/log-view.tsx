import { Download, Ellipsis, FileInput, SearchX, Settings2, SquareTerminal, Trash2 } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useRef, useState } from 'react';
import { type LogFilter, MAX_QUERY_LENGTH } from '../../src/features/log/types';
import { useQuery } from '../bridge/use-query';
import { Button, IconButton } from '../components/button';
import { copyText } from '../components/copy-button';
import { SearchInput } from '../components/fields';
import { Panes, ViewFrame } from '../components/layout';
import { Menu } from '../components/menu';
import { EmptyState, ErrorNote } from '../components/status';
import { useText } from '../shell/appearance';
import { setParams, useParam } from '../shell/navigation';
import { ActivityChart } from './activity-chart';
import { Banners } from './banners';
import { DeleteDialog, type Deletion, deletionOf } from './delete-dialog';
import { EntryDetail } from './entry-detail';
import { EntryList } from './entry-list';
import { DateRange, Filters } from './filter-bar';
import { SettingsDialog } from './settings-dialog';
import { logText } from './texts';
import { clearFilters, useFilter } from './use-filter';
import { useLines } from './use-lines';
import { useLogActions } from './use-log-actions';
import { useShownEntry } from './use-shown-entry';

/** Entries that arrive while the confirmation is open are not deleted. */
const matchingNow = (filter: LogFilter): Deletion => ({
  name: 'matching',
  target: { entries: { ...filter, before: Math.min(filter.before ?? Infinity, Date.now()) } },
});

export default function LogView(): ReactElement {
  const text = useText(logText);
  const [query, setQuery] = useParam('q');
  const choices = useFilter();
  const { filter } = choices;
  const { loaded, error, loadMore, forget } = useLines(filter);
  const selected = useShownEntry(filter, loaded?.lines);
  const entry = selected.data;
  const selectedId = selected.id;
  const status = useQuery('log.status').data;
  const actions = useLogActions();
  const [deletion, setDeletion] = useState<Deletion>();
  const [showsSettings, setShowsSettings] = useState(false);
  const search = useRef<HTMLInputElement>(null);

  useEffect(() => {
    const focusSearch = (event: globalThis.KeyboardEvent): void => {
      if (event.key !== 'f' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      search.current?.select();
    };
    addEventListener('keydown', focusSearch);
    return () => removeEventListener('keydown', focusSearch);
  }, []);

  const select = (id: number | undefined): void => setParams({ entry: id?.toString() });
  const clear = (): void => {
    clearFilters();
    search.current?.focus();
  };
  const remove = async ({ name, target }: Deletion): Promise<void> => {
    await actions.remove(target);
    const index = loaded?.lines.findIndex((line) => line.id === selectedId) ?? -1;
    const neighbour = loaded?.lines[index + 1] ?? loaded?.lines[index - 1];
    forget(name === 'entry' ? selectedId : undefined);
    setParams({ entry: name === 'entry' ? neighbour?.id.toString() : undefined, call: undefined });
  };
  const onSearchKey = (event: KeyboardEvent): void => {
    if (event.key !== 'ArrowDown' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    select(loaded?.lines[0]?.id);
    document.querySelector<HTMLElement>('[role=listbox]')?.focus();
  };
  const onListKey = (event: KeyboardEvent): void => {
    if (!entry || entry.id !== selectedId) return;
    if (event.key === 'Delete' || event.key === 'Backspace') setDeletion(deletionOf(entry.id));
    if (event.key === 'c' && (event.ctrlKey || event.metaKey) && !getSelection()?.toString()) copyText(entry.command);
  };

  const isIdle = actions.busyWith === undefined;
  const disabled = !isIdle || !loaded?.lines.length;
  const menu = (
    <Menu
      items={[
        { label: text.exportJsonl, icon: Download, disabled, onSelect: () => actions.exportAs(filter, 'jsonl') },
        { label: text.exportCsv, icon: Download, disabled, onSelect: () => actions.exportAs(filter, 'csv') },
        !!status?.historyFile && {
          label: text.importHistory,
          icon: FileInput,
          disabled: !isIdle,
          onSelect: actions.importHistory,
        },
        { label: `${text.settings}…`, icon: Settings2, onSelect: () => setShowsSettings(true) },
        {
          label: `${text.deleteActions.matching}…`,
          icon: Trash2,
          danger: true,
          disabled,
          onSelect: () => setDeletion(matchingNow(filter)),
        },
        {
          label: `${text.deleteActions.everything}…`,
          icon: Trash2,
          danger: true,
          disabled: !isIdle,
          onSelect: () => setDeletion({ name: 'everything', target: { whole: {} } }),
        },
      ]}
    >
      <IconButton icon={Ellipsis} label={text.more} className="ml-auto" />
    </Menu>
  );

  const detail = (): ReactNode => {
    if (entry) return <EntryDetail entry={entry} onDelete={setDeletion} />;
    if (selected.error) return <ErrorNote error={selected.error} className="m-4" />;
    return (
      entry === null && (
        <EmptyState icon={SearchX} title={text.goneTitle}>
          {text.goneBody}
        </EmptyState>
      )
    );
  };

  const results = (): ReactNode => {
    if (!loaded) return null;
    if (loaded.lines.length === 0) {
      return (
        <EmptyState
          icon={SearchX}
          title={text.noMatch}
          action={choices.isNarrowed && <Button onClick={clear}>{text.clearFilters}</Button>}
        >
          {text.noMatchBody}
        </EmptyState>
      );
    }
    const list = (
      <EntryList
        key={loaded.key}
        {...{ lines: loaded.lines, query, selectedId }}
        onSelect={(line) => select(line.id)}
        onEndReached={loadMore}
        onKeyDown={onListKey}
      />
    );
    return (
      <Panes wideList list={list}>
        {detail()}
      </Panes>
    );
  };

  return (
    <ViewFrame
      title={text.title}
      toolbar={
        <>
          <SearchInput
            ref={search}
            label={text.search}
            className="flex-1 basis-44 sm:basis-28"
            maxLength={MAX_QUERY_LENGTH}
            value={query}
            onChange={setQuery}
            onKeyDown={onSearchKey}
          />
          {status && !status.isEmpty && <Filters choices={choices} />}
          {menu}
        </>
      }
    >
      {status && <Banners status={status} actions={actions} onAnswer={() => search.current?.focus()} />}
      <ErrorNote error={error} className="mx-4 mt-2" />
      {status?.isEmpty ? (
        <EmptyState icon={SquareTerminal} title={text.emptyTitle}>
          {text.emptyBody}
        </EmptyState>
      ) : (
        <>
          {choices.period === 'custom' && <DateRange filter={filter} />}
          <ActivityChart filter={filter} />
          {results()}
        </>
      )}
      {deletion && (
        <DeleteDialog deletion={deletion} onConfirm={() => remove(deletion)} onClose={() => setDeletion(undefined)} />
      )}
      {showsSettings && status && <SettingsDialog status={status} onClose={() => setShowsSettings(false)} />}
    </ViewFrame>
  );
}
