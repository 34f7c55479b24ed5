import { ChevronDown, ChevronRight, Undo2 } from 'lucide-react';
import { type ComponentProps, type ReactElement, useEffect, useState } from 'react';
import {
  type Comparison,
  isChosenByDefault,
  type Plan,
  type PlanItem,
  type Scope,
} from '../../src/features/backups/types';
import { DOUBTS, EFFECTS, HEAD_MOVED, OBSTACLES } from '../../src/features/backups/wording';
import { oneLine } from '../../src/lib/text/excerpt';
import type { Localized } from '../../src/lib/text/localized';
import { textOf } from '../../src/lib/text/problem';
import { call } from '../bridge/call';
import { Button, IconButton } from '../components/button';
import { Dialog } from '../components/dialog';
import { Checkbox } from '../components/fields';
import { Card } from '../components/layout';
import { Path } from '../components/path';
import { Segmented } from '../components/segmented';
import { Badge, Callout, ErrorNote, Progress } from '../components/status';
import { attempt } from '../components/toast';
import { VisibleText } from '../components/visible-text';
import { useLanguage, useText } from '../shell/appearance';
import { ComparisonView } from './comparison-view';
import { nameOf, reportRestore } from './restoring';
import { backupsText } from './texts';

const ITEMS_AT_FIRST = 100;

interface Undoable {
  label: string;
  scope: Scope;
  /** The prompt or command that would be undone, which the dialog hides from view. */
  subject?: string;
}

interface ItemProps {
  item: PlanItem;
  scope: Scope;
  root: string;
  isChosen: boolean;
  onChoose(isChosen: boolean): void;
}

function Item({ item, scope, root, isChosen, onChoose }: ItemProps): ReactElement {
  const text = useText(backupsText);
  const language = useLanguage();
  const [comparison, setComparison] = useState<Comparison>();
  const { key, path, doubt, obstacle, isConflict } = item;
  const toggle = async (): Promise<void> =>
    setComparison(comparison ? undefined : await attempt(call('backups.previewItem', { scope, key })));
  return (
    <div className="flex flex-col gap-1 px-3 py-1.5">
      <div className="flex items-center gap-2">
        <Checkbox checked={isChosen} disabled={obstacle !== null} onChange={onChoose}>
          <Path path={item.type === 'folder' ? `${path}/` : path} root={root} />
        </Checkbox>
        <span className="flex-1" />
        {doubt && <Badge tone="warning">{text.uncertain}</Badge>}
        {isConflict && !obstacle && <Badge tone="danger">{text.conflict}</Badge>}
        <span className="shrink-0 text-muted text-xs">{EFFECTS[item.effect][language]}</span>
        <IconButton
          icon={comparison ? ChevronDown : ChevronRight}
          label={text.showDiff(nameOf(path))}
          aria-expanded={comparison !== undefined}
          onClick={toggle}
        />
      </div>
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

/** The preview is fetched once, so that rows cannot move while the person ticks them. */
export function UndoDialog({ label, onClose, ...given }: Undoable & { onClose(): void }): ReactElement {
  const text = useText(backupsText);
  const headMoved = useText(HEAD_MOVED);
  const [{ scope, subject }] = useState(given);
  const [plan, setPlan] = useState<Plan>();
  const [error, setError] = useState<Localized>();
  const [choices, setChoices] = useState<Record<string, boolean>>({});
  const [limit, setLimit] = useState(ITEMS_AT_FIRST);
  const [isBusy, setBusy] = useState(false);
  useEffect(
    () => void call('backups.preview', { scope }).then(setPlan, (failure) => setError(textOf(failure))),
    [scope],
  );

  const isChosen = (item: PlanItem): boolean => choices[item.key] ?? isChosenByDefault(item);
  // What needs a decision comes first.
  const items = [...(plan?.items ?? [])].sort((a, b) => Number(isChosenByDefault(a)) - Number(isChosenByDefault(b)));
  const keys = items.filter(isChosen).map((item) => item.key);
  const undo = async (): Promise<void> => {
    setBusy(true);
    if (await reportRestore(call('backups.undo', { scope, keys }))) onClose();
    setBusy(false);
  };
  const submit = (
    <Button type="submit" variant="primary" disabled={isBusy || keys.length === 0}>
      {text.undoCount(keys.length)}
    </Button>
  );
  return (
    <Dialog
      wide
      title={label.replace(/…$/, '')}
      onClose={onClose}
      onSubmit={undo}
      actions={items.length > 0 ? submit : undefined}
    >
      {subject && (
        <p className="truncate border-l-2 pl-3">
          <VisibleText>{oneLine(subject, 300)}</VisibleText>
        </p>
      )}
      <ErrorNote error={error} />
      {(isBusy || (!plan && !error)) && <Progress label={isBusy ? text.restoring : text.planning} />}
      {plan?.hasHeadMoved && <Callout tone="warning">{headMoved}</Callout>}
      {plan && <p className="text-muted">{items.length > 0 ? text.undoHint : text.nothingToUndo}</p>}
      {plan && items.length > 0 && (
        <Card>
          {items.slice(0, limit).map((item) => (
            <Item
              key={item.key}
              item={item}
              scope={scope}
              root={plan.project}
              isChosen={isChosen(item)}
              onChoose={(choice) => setChoices({ ...choices, [item.key]: choice })}
            />
          ))}
        </Card>
      )}
      {items.length > limit && <Button onClick={() => setLimit(limit * 4)}>{text.showMore}</Button>}
    </Dialog>
  );
}

type UndoButtonProps = Undoable & Pick<ComponentProps<typeof Button>, 'variant'>;

export function UndoButton({ variant, ...undoable }: UndoButtonProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={Undo2} variant={variant} onClick={() => setOpen(true)}>
        {undoable.label}
      </Button>
      {isOpen && <UndoDialog {...undoable} onClose={() => setOpen(false)} />}
    </>
  );
}
