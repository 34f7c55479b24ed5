import { Check } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type ComponentProps, type KeyboardEvent, type ReactElement, useRef, useState } from 'react';
import { classes } from './classes';

export interface Option<Value> {
  value: Value;
  label: string;
}

type SelectProps<Value> = Omit<ComponentProps<'select'>, 'value' | 'onChange' | 'ref'> & {
  value: Value;
  options: readonly Option<Value>[];
  onChange(value: Value): void;
};

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

const keepInSight = (row: HTMLElement | null): void => row?.scrollIntoView({ block: 'nearest' });

/**
 * A real `select`, which keeps the focus, the type-ahead and what a screen reader says. Only its list is drawn here, in place
 * of the system's. A finger still gets the system's picker, which suits it better.
 */
export function Select<Value extends string>({
  value,
  options,
  className,
  onChange,
  ...props
}: SelectProps<Value>): ReactElement {
  const select = useRef<HTMLSelectElement>(null);
  const isTouched = useRef(false);
  /** The row under the pointer or the arrow keys. Undefined while the list is closed. */
  const [pointed, setPointed] = useState<number>();
  const indexOf = (wanted: string): number =>
    Math.max(
      0,
      options.findIndex((option) => option.value === wanted),
    );
  const close = (): void => setPointed(undefined);
  const toggle = (): void => setPointed(pointed === undefined ? indexOf(value) : undefined);
  const choose = (index: number): void => {
    const option = options[index];
    close();
    if (option && option.value !== value) onChange(option.value);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (event.key === ' ' || event.key === 'Enter' || event.key === 'F4' || (event.altKey && step)) {
      if (pointed === undefined) toggle();
      else choose(pointed);
    } else if (pointed !== undefined && step) setPointed(Math.max(0, Math.min(options.length - 1, pointed + step)));
    else return;
    event.preventDefault();
  };

  return (
    <Popover.Root open={pointed !== undefined} onOpenChange={close}>
      <Popover.Anchor asChild>
        <select
          ref={select}
          value={value}
          className={classes(
            'h-7 min-w-0 truncate rounded-md border border-edge bg-raised pr-6 pl-2 text-ink enabled:hover:bg-hover disabled:opacity-50',
            className,
          )}
          onChange={({ target }) => {
            if (pointed !== undefined) setPointed(indexOf(target.value));
            onChange(target.value as Value);
          }}
          onPointerDown={({ pointerType }) => {
            isTouched.current = pointerType === 'touch';
          }}
          onMouseDown={(event) => {
            if (isTouched.current || event.button !== 0) return;
            event.preventDefault();
            event.currentTarget.focus();
            toggle();
          }}
          onKeyDown={onKeyDown}
          onBlur={close}
          {...props}
        >
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      </Popover.Anchor>
      <Popover.Portal>
        <Popover.Content
          role="listbox"
          aria-label={props['aria-label'] ?? options[indexOf(value)]?.label}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="z-40 max-h-[min(20rem,var(--radix-popper-available-height))] min-w-(--radix-popper-anchor-width) max-w-(--radix-popper-available-width) overflow-y-auto rounded-lg border bg-raised p-1 shadow-lg"
          onOpenAutoFocus={(event) => event.preventDefault()}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onInteractOutside={(event) => event.target === select.current && event.preventDefault()}
          onMouseDown={(event) => event.preventDefault()}
          // A dialog would keep the wheel from anything outside itself.
          onWheel={(event) => event.stopPropagation()}
        >
          {options.map((option, index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the select has the focus and the keys
            <div
              key={option.value}
              ref={index === pointed ? keepInSight : undefined}
              role="option"
              aria-selected={option.value === value}
              className={classes(
                'flex h-7 cursor-default items-center gap-3 rounded-md px-2',
                index === pointed && 'bg-hover',
              )}
              onPointerMove={() => setPointed(index)}
              onClick={() => choose(index)}
            >
              <span className="flex-1 truncate">{option.label}</span>
              <Check className={option.value === value ? 'text-accent' : 'invisible'} />
            </div>
          ))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
