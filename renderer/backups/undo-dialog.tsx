import { Undo2 } from 'lucide-react';
import { type ComponentProps, type ReactElement, useEffect, useState } from 'react';
import { isChosenByDefault, type Plan, type PlanItem, type Scope } from '../../src/features/backups/types';
import { branchText, PARTLY_CLEANED } from '../../src/features/backups/wording';
import { oneLine } from '../../src/lib/text/excerpt';
import type { Localized } from '../../src/lib/text/localized';
import { textOf } from '../../src/lib/text/problem';
import { call } from '../bridge/call';
import { Button } from '../components/button';
import { Dialog } from '../components/dialog';
import { Checkbox } from '../components/fields';
import { Card } from '../components/layout';
import { Callout, ErrorNote, Progress } from '../components/status';
import { VisibleText } from '../components/visible-text';
import { useLanguage, useText } from '../shell/appearance';
import { DroppedRow } from './git-lines';
import { reportRestore, someOf } from './restoring';
import { backupsText } from './texts';
import { UndoItems } from './undo-items';

interface Undoable {
  label: string;
  scope: Scope;
  /** The prompt or command that would be undone, which the dialog hides from view. */
  subject?: string;
}

/** The preview is fetched once, so that rows cannot move while the person ticks them. */
export function UndoDialog({ label, onClose, ...given }: Undoable & { onClose(): void }): ReactElement {
  const text = useText(backupsText);
  const language = useLanguage();
  const [{ scope, subject }] = useState(given);
  const [plan, setPlan] = useState<Plan>();
  const [error, setError] = useState<Localized>();
  const [choices, setChoices] = useState<Record<string, boolean>>({});
  const [isBusy, setBusy] = useState(false);
  useEffect(
    () => void call('backups.preview', { scope }).then(setPlan, (failure) => setError(textOf(failure))),
    [scope],
  );

  const isChosen = (item: PlanItem): boolean => choices[item.key] ?? isChosenByDefault(item);
  const { items = [], branches = [], dropped = [], stays = [] } = plan ?? {};
  const keys = [...items.filter(isChosen), ...branches.filter(({ key }) => choices[key])].map(({ key }) => key);
  const choose = (chosen: { key: string }[], choice: boolean): void =>
    setChoices({ ...choices, ...Object.fromEntries(chosen.map(({ key }) => [key, choice])) });
  const isEmpty = items.length + branches.length === 0;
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
      actions={isEmpty ? undefined : submit}
    >
      {subject && (
        <p className="truncate border-l-2 pl-3">
          <VisibleText>{oneLine(subject, 300)}</VisibleText>
        </p>
      )}
      <ErrorNote error={error} />
      {(isBusy || (!plan && !error)) && <Progress label={isBusy ? text.restoring : text.planning} />}
      {plan?.isPartlyCleaned && <Callout tone="warning">{PARTLY_CLEANED[language]}</Callout>}
      {plan && <p className="text-muted">{isEmpty ? text.nothingToUndo : text.undoHint}</p>}
      {plan && items.length > 0 && <UndoItems {...{ items, scope, isChosen }} root={plan.project} onChoose={choose} />}
      {plan && stays.length > 0 && <Callout>{text.stays(someOf(stays, plan.project))}</Callout>}
      {branches.length + dropped.length > 0 && (
        <Card>
          {branches.map((offer) => (
            <div key={offer.key} className="flex min-h-9 items-center px-3">
              <Checkbox checked={choices[offer.key] ?? false} onChange={(choice) => choose([offer], choice)}>
                <VisibleText>{branchText(offer)[language]}</VisibleText>
              </Checkbox>
            </div>
          ))}
          {dropped.map((each) => (
            <DroppedRow key={each.id} dropped={each} />
          ))}
        </Card>
      )}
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
