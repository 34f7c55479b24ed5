import { Dialog as Radix } from 'radix-ui';
import { type ReactElement, type ReactNode, useId, useState } from 'react';
import { useText } from '../shell/appearance';
import { Button } from './button';
import { classes } from './classes';
import { commonText } from './texts';
import { DialogToasts, dismissErrorsOf } from './toast';

interface DialogProps {
  title: string;
  onClose(): void;
  /** Called on Enter in a field, and by an action of `type="submit"`. */
  onSubmit?(): void;
  /** Buttons after Cancel. With none, the only button is Close. */
  actions?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

/** A menu's item is gone by the time its dialog closes, so the menu's button stands for it. */
function findOpener(): HTMLElement | null {
  const menuButton = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return menuButton ? document.getElementById(menuButton) : (document.activeElement as HTMLElement | null);
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, onSubmit, actions, wide, children }: DialogProps): ReactElement {
  const text = useText(commonText);
  const [opener] = useState(findOpener);
  const id = useId();
  const giveUp = (): void => {
    dismissErrorsOf(id);
    onClose();
  };
  return (
    <Radix.Root open onOpenChange={giveUp}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-30 grid place-items-center bg-black/45 p-4">
          <Radix.Content
            asChild
            aria-describedby={undefined}
            onCloseAutoFocus={() => (opener?.isConnected ? opener : document.querySelector('main'))?.focus()}
            onInteractOutside={(event) => event.preventDefault()}
          >
            <form
              className={classes(
                'flex max-h-[calc(100vh-2rem)] w-full min-w-0 flex-col rounded-xl border bg-surface shadow-2xl outline-none',
                wide ? 'max-w-4xl' : 'max-w-lg',
              )}
              onSubmit={(event) => {
                event.preventDefault();
                event.stopPropagation();
                dismissErrorsOf(id);
                onSubmit?.();
              }}
            >
              <Radix.Title className="px-5 pt-4 pb-2 font-semibold text-[15px]">{title}</Radix.Title>
              <div className="flex min-h-0 flex-col gap-3 overflow-y-auto px-5 pt-1 pb-4 *:shrink-0">{children}</div>
              <DialogToasts dialog={id} />
              <div className="flex flex-wrap justify-end gap-2 border-t px-5 py-3">
                <Button onClick={giveUp}>{actions ? text.cancel : text.close}</Button>
                {actions}
              </div>
            </form>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface ConfirmProps {
  title: string;
  confirmLabel: string;
  onConfirm(): unknown;
  onClose(): void;
  children: ReactNode;
}

/** For what cannot be undone. */
export function ConfirmDialog({ confirmLabel, onConfirm, ...dialog }: ConfirmProps): ReactElement {
  const confirm = (): void => {
    dialog.onClose();
    onConfirm();
  };
  return (
    <Dialog
      {...dialog}
      actions={
        <Button variant="danger" onClick={confirm}>
          {confirmLabel}
        </Button>
      }
    />
  );
}
