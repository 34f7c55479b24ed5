import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { type Comparison, isChosenByDefault, type PlanItem, type Scope } from '../../src/features/backups/types';
import { DOUBTS, EFFECTS, OBSTACLES } from '../../src/features/backups/wording';
import { call } from '../bridge/call';
import { IconButton } from '../components/button';
import { Checkbox } from '../components/fields';
import { Path } from '../components/path';
import { Segmented } from '../components/segmented';
import { Badge } from '../components/status';
import { attempt } from '../components/toast';
import { useLanguage, useText } from '../shell/appearance';
import { ComparisonView } from './comparison-view';
import { nameOf, someOf } from './restoring';
import { backupsText } from './texts';

const ROW_HEIGHT = 41;
/** What needs a decision comes first. */
const GROUPS = ['decide', 'uncertain', 'own'] as const;

type Group = (typeof GROUPS)[number];
type Line = { key: string; item: PlanItem } | { key: string; group: Group; members: PlanItem[] };

const groupOf = (item: PlanItem): Group =>
  isChosenByDefault(item) ? 'own' : item.isConflict || item.obstacle ? 'decide' : 'uncertain';

interface ItemProps {
  item: PlanItem;
  root: string;
  isChosen: boolean;
  comparison: Comparison | undefined;
  onChoose(isChosen: boolean): void;
  onToggle(): void;
}

function Item({ item, root, isChosen, comparison, onChoose, onToggle }: ItemProps): ReactElement {
  const text = useText(backupsText);
  const language = useLanguage();
  const { path, doubt, obstacle, isConflict, movesTo, carries } = item;
  return (
    <div className="flex flex-col gap-1 px-3 py-1.5">
      <div className="flex items-center gap-2">
        <Checkbox checked={isChosen} disabled={obstacle !== null} onChange={onChoose}>
          <Path path={item.type === 'folder' ? `${path}/` : path} root={root} />
        </Checkbox>
        <span className="flex-1" />
        {isConflict && !obstacle && <Badge tone="danger">{text.conflict}</Badge>}
        <span className="shrink-0 text-muted text-xs">{EFFECTS[item.effect][language]}</span>
        <IconButton
          icon={comparison ? ChevronDown : ChevronRight}
          label={text.showDiff(nameOf(path))}
          aria-expanded={comparison !== undefined}
          onClick={onToggle}
        />
      </div>
      {movesTo && (
        <div className="flex gap-1 pl-5 text-muted text-xs">
          {text.movesTo} <Path path={movesTo} root={root} />
        </div>
      )}
      {carries && <div className="pl-5 text-muted text-xs">{text.carries(someOf(carries, path))}</div>}
      {obstacle && <div className="pl-5 text-danger text-xs">{text.cannot(OBSTACLES[obstacle][language])}</div>}
      {doubt && <div className="pl-5 text-muted text-xs">{text.uncertainBecause(DOUBTS[doubt][language])}</div>}
      {isConflict && !obstacle && (
        <div className="flex flex-wrap items-center gap-2 pl-5 text-xs">
          <span className="flex-1 text-muted">{text.conflictBody}</span>
          <Segmented
            label={text.conflictChoice(nameOf(path))}
            value={isChosen ? 'saved' : 'keep'}
            options={(['keep', 'saved'] as const).map((value) => ({ value, label: text.choices[value] }))}
            onChange={(choice) => onChoose(choice === 'saved')}
          />
        </div>
      )}
      {comparison && <ComparisonView comparison={comparison} path={path} />}
    </div>
  );
}

interface UndoItemsProps {
  items: PlanItem[];
  scope: Scope;
  root: string;
  isChosen(item: PlanItem): boolean;
  onChoose(items: PlanItem[], isChosen: boolean): void;
}

/** A preview's items in groups, each with a box that ticks or unticks it all. Only the rows in view are drawn. */
export function UndoItems({ items, scope, root, isChosen, onChoose }: UndoItemsProps): ReactElement {
  const text = useText(backupsText);
  const [scroller, setScroller] = useState<HTMLDivElement | null>(null);
  const [comparisons, setComparisons] = useState<Record<string, Comparison | undefined>>({});
  const lines = useMemo(
    () =>
      GROUPS.flatMap((group): Line[] => {
        const members = items.filter((item) => groupOf(item) === group);
        return members.length === 0
          ? []
          : [{ key: group, group, members }, ...members.map((item) => ({ key: item.key, item }))];
      }),
    [items],
  );
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const toggle = async (key: string): Promise<void> => {
    const comparison = comparisons[key] ? undefined : await attempt(call('backups.previewItem', { scope, key }));
    setComparisons((shown) => ({ ...shown, [key]: comparison }));
  };
  const heading = (group: Group, members: PlanItem[]): ReactElement => {
    const possible = members.filter(({ obstacle }) => !obstacle);
    const chosen = possible.filter(isChosen).length;
    return (
      <label className="flex items-center gap-2 bg-panel px-3 py-1.5 font-medium text-xs">
        <input
          type="checkbox"
          aria-label={text.tickAll(text.groups[group])}
          disabled={possible.length === 0}
          checked={chosen > 0 && chosen === possible.length}
          ref={(box) => {
            if (box) box.indeterminate = chosen > 0 && chosen < possible.length;
          }}
          onChange={(event) => onChoose(possible, event.target.checked)}
        />
        <span className="flex-1">{text.groups[group]}</span>
        <span className="font-normal text-muted tabular-nums">
          {chosen.toLocaleString()} / {members.length.toLocaleString()}
        </span>
      </label>
    );
  };
  return (
    <div ref={setScroller} className="max-h-[58vh] overflow-y-auto rounded-lg border">
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const line = lines[index] as Line;
          return (
            <div
              key={line.key}
              ref={list.measureElement}
              data-index={index}
              className="absolute inset-x-0 top-0 border-b last:border-b-0"
              style={{ transform: `translateY(${start}px)` }}
            >
              {'item' in line ? (
                <Item
                  item={line.item}
                  root={root}
                  isChosen={isChosen(line.item)}
                  comparison={comparisons[line.key]}
                  onChoose={(choice) => onChoose([line.item], choice)}
                  onToggle={() => toggle(line.key)}
                />
              ) : (
                heading(line.group, line.members)
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}
