import { Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useId, useState } from 'react';
import { byUrgency, type Session } from '../../src/features/sessions/types';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { fold, searchTerms } from '../../src/lib/text/search-words';
import { projectLabel } from '../../src/store/project';
import { useQuery } from '../bridge/use-query';
import { classes } from '../components/classes';
import { isSubmitKey } from '../components/fields';
import { openSession } from '../inbox/session-actions';
import { Repository, StateMark } from '../inbox/session-facts';
import { useLanguage } from './appearance';
import { usePalette } from './keys';
import { actionCommands, type Command, viewCommands } from './palette-commands';
import { shellText } from './texts';

const MAX_ENDED = 8;

interface Entry {
  key: string;
  content: ReactNode;
  run(): unknown;
}

const sessionEntry = (session: Session): Entry => ({
  key: session.id,
  run: () => openSession(session.id),
  content: (
    <>
      <span className="w-17 shrink-0">
        <StateMark session={session} />
      </span>
      <span className="max-w-[50%] shrink-0 truncate">{revealHidden(session.name)}</span>
      <span className="min-w-0 flex-1 truncate text-muted text-xs">{revealHidden(session.prompt)}</span>
      <span className="flex max-w-[25%] text-muted text-xs">
        <Repository session={session} />
      </span>
    </>
  ),
});

const commandEntry = ({ label, icon: Icon, keys, run }: Command): Entry => ({
  key: label,
  run,
  content: (
    <>
      <Icon className="text-muted" />
      <span className="flex-1 truncate">{label}</span>
      {keys && <kbd className="font-sans text-muted text-xs">{keys}</kbd>}
    </>
  ),
});

/** A command that starts with what is typed comes before the sessions whose prompts merely hold it. */
function useGroups(query: string): [title: string, entries: Entry[]][] {
  const language = useLanguage();
  const text = shellText[language].palette;
  const overview = useQuery('inbox.overview').data;
  const ended = useQuery('board.ended', query.trim() ? { query, limit: MAX_ENDED } : null);
  const terms = searchTerms(query);
  const fits = (words: string): boolean => terms.every((term) => fold(words).includes(term));
  const live = [...(overview?.sessions ?? [])]
    .sort(byUrgency)
    .filter(({ name, project, repository, branch, prompt }) =>
      fits([name, projectLabel(project, repository), branch, prompt].join('\n')),
    );
  const others = ended.isLoading ? [] : (ended.data ?? []).filter(({ id }) => !live.some((each) => each.id === id));
  const views = viewCommands(language).filter(({ label }) => fits(label));
  const actions = actionCommands(language, overview).filter(({ label }) => fits(label));
  const start = query.trim().toLowerCase();
  const sessions: [string, Entry[]] = [text.sessions, live.map(sessionEntry)];
  const commands: [string, Entry[]][] = [
    [text.views, views.map(commandEntry)],
    [text.actions, actions.map(commandEntry)],
  ];
  const isCommand = start !== '' && [...views, ...actions].some(({ label }) => label.toLowerCase().startsWith(start));
  const groups = isCommand ? [...commands, sessions] : [sessions, ...commands];
  groups.push([text.ended, others.map(sessionEntry)]);
  return groups.filter(([, entries]) => entries.length > 0);
}

const close = (): void => usePalette.setState({ isOpen: false });

export function Palette(): ReactElement {
  const text = shellText[useLanguage()].palette;
  const id = useId();
  const [query, setQuery] = useState('');
  // By its key, since sessions change places while the palette is open.
  const [chosenKey, setChosenKey] = useState<string>();
  const groups = useGroups(query);
  const entries = groups.flatMap(([, own]) => own);
  const chosen = entries.find(({ key }) => key === chosenKey) ?? entries[0];
  const idOf = (entry: Entry): string => `${id}${entries.indexOf(entry)}`;
  const chosenId = chosen && idOf(chosen);
  useEffect(() => void document.getElementById(chosenId ?? '')?.scrollIntoView({ block: 'nearest' }), [chosenId]);

  const run = (entry: Entry): void => {
    close();
    entry.run();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!chosen || event.nativeEvent.isComposing || !(step || isSubmitKey(event))) return;
    event.preventDefault();
    if (step) setChosenKey(entries.at((entries.indexOf(chosen) + step) % entries.length)?.key);
    else run(chosen);
  };
  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 flex justify-center bg-black/30 px-3 pt-[12vh]">
          <Dialog.Content
            aria-describedby={undefined}
            className="flex max-h-[min(28rem,76vh)] w-full max-w-xl flex-col self-start overflow-hidden rounded-xl border bg-raised shadow-2xl"
          >
            <Dialog.Title className="sr-only">{text.open}</Dialog.Title>
            <div className="flex shrink-0 items-center gap-2 border-b px-4">
              <Search className="text-muted" />
              <input
                role="combobox"
                aria-expanded
                aria-controls={id}
                aria-activedescendant={chosenId}
                aria-label={text.search}
                placeholder={text.search}
                spellCheck={false}
                maxLength={1_000}
                className="h-11 min-w-0 flex-1 text-[14px] outline-none"
                value={query}
                onChange={({ target }) => {
                  setQuery(target.value);
                  setChosenKey(undefined);
                }}
                onKeyDown={onKeyDown}
              />
            </div>
            {!chosen && <p className="p-4 text-muted">{text.nothing}</p>}
            <div id={id} role="listbox" aria-label={text.open} className="overflow-y-auto p-1.5 empty:hidden">
              {groups.map(([title, own]) => (
                // biome-ignore lint/a11y/useSemanticElements: a list box holds groups, and no field sets
                <div key={title} role="group" aria-label={title}>
                  <div aria-hidden className="px-2.5 pt-1.5 pb-0.5 text-muted text-xs">
                    {title}
                  </div>
                  {own.map((entry) => (
                    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the field has the focus and the keys
                    <div
                      key={entry.key}
                      id={idOf(entry)}
                      role="option"
                      aria-selected={entry === chosen}
                      onPointerMove={() => setChosenKey(entry.key)}
                      onClick={() => run(entry)}
                      className={classes(
                        'flex h-8 cursor-default scroll-my-8 items-center gap-2 rounded-md px-2.5',
                        entry === chosen && 'bg-hover',
                      )}
                    >
                      {entry.content}
                    </div>
                  ))}
                </div>
              ))}
            </div>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
