import { FileLock2, History, SquareTerminal } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import type { RuleStatus } from '../../src/features/guard/calls';
import { titleOf } from '../../src/features/guard/settings';
import { classes } from '../components/classes';
import { useShortPath } from '../components/path';
import { VisibleText } from '../components/visible-text';
import { useLanguage, useText } from '../shell/appearance';
import { setParams } from '../shell/navigation';
import { LevelBadge } from './level';
import { useScopeName } from './scope';
import { guardText } from './texts';

export const showRule = (id?: string, scope?: string): void => setParams({ rule: id, scope, call: undefined });

function Item({
  isSelected,
  onSelect,
  children,
}: {
  isSelected: boolean;
  onSelect(): void;
  children: ReactNode;
}): ReactElement {
  const element = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isSelected) element.current?.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);
  return (
    <button
      ref={element}
      type="button"
      aria-current={isSelected}
      tabIndex={isSelected ? 0 : -1}
      onClick={onSelect}
      className={classes(
        'flex shrink-0 items-center gap-2 rounded-md px-2 py-1.5 text-left',
        isSelected ? 'bg-accent-soft' : 'hover:bg-hover',
      )}
    >
      {children}
    </button>
  );
}

function RuleItem({ rule, isSelected }: { rule: RuleStatus; isSelected: boolean }): ReactElement {
  const text = useText(guardText);
  const language = useLanguage();
  const scopeName = useScopeName();
  const shortPath = useShortPath();
  const { id, own, hits, level, overrides } = rule;
  const Icon = own?.kind === 'path' ? FileLock2 : SquareTerminal;
  const notes = [
    own?.project && scopeName(own.project),
    overrides && text.overridden,
    hits > 0 && text.hits(hits),
  ].filter(Boolean);
  return (
    <Item isSelected={isSelected} onSelect={() => showRule(id, own?.project)}>
      {own && <Icon className="text-muted" />}
      <span className="flex min-w-0 flex-1 flex-col">
        <span
          className={classes(
            own && 'line-clamp-3 font-mono text-xs [overflow-wrap:anywhere]',
            level === 'off' && 'text-muted',
          )}
        >
          <VisibleText>{own ? shortPath(own.pattern) : titleOf(id)[language]}</VisibleText>
        </span>
        {notes.length > 0 && <span className="truncate text-muted text-xs">{notes.join(' · ')}</span>}
      </span>
      <LevelBadge level={level} />
    </Item>
  );
}

function moveSelection(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll('button')];
  const at = items.indexOf(event.target as HTMLButtonElement);
  const next = items[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 }[event.key] ?? -1];
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.click();
}

export function RuleList({ rules, selected }: { rules: RuleStatus[]; selected: RuleStatus | undefined }): ReactElement {
  const text = useText(guardText);
  const group = (title: string, members: RuleStatus[]): ReactElement => (
    <>
      <h2 className="px-2 pt-3 pb-1 font-medium text-muted text-xs">{title}</h2>
      {members.length === 0 && <p className="px-2 text-muted text-xs">{text.noOwnRules}</p>}
      {members.map((rule) => (
        <RuleItem key={`${rule.id} ${rule.own?.project}`} rule={rule} isSelected={rule === selected} />
      ))}
    </>
  );
  return (
    <nav aria-label={text.rules} className="flex min-h-0 flex-1 flex-col overflow-y-auto p-2" onKeyDown={moveSelection}>
      <Item isSelected={!selected} onSelect={() => showRule()}>
        <History className="text-muted" />
        <span className="flex-1 font-medium">{text.activity}</span>
      </Item>
      {group(
        text.ownRules,
        rules.filter(({ own }) => own),
      )}
      {group(
        text.builtInRules,
        rules.filter(({ own }) => !own),
      )}
    </nav>
  );
}
