import { Search } from 'lucide-react';
import { Switch as RadixSwitch } from 'radix-ui';
import { type ComponentProps, type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { classes } from './classes';
import { toast } from './toast';

export { type Option, Select } from './select';

const CONTROL = 'min-w-0 rounded-md border border-edge bg-raised px-2 text-ink disabled:opacity-50';

/** Enter that confirms an input method's candidate is not a submit. Safari reports it only through the key code. */
export function isSubmitKey(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing && event.keyCode !== 229;
}

type Controlled<Tag extends 'input' | 'textarea', Value> = Omit<ComponentProps<Tag>, 'value' | 'onChange'> & {
  value: Value;
  onChange(value: Value): void;
};

export function TextInput({ className, onChange, ...props }: Controlled<'input', string>): ReactElement {
  return (
    <input
      spellCheck={false}
      className={classes(CONTROL, 'h-7', className)}
      onChange={(event) => onChange(event.target.value)}
      {...props}
    />
  );
}

/** For a value that is saved as it changes: reports only on Enter or on leaving the field. */
export function CommitInput({ value, onChange, ...props }: Controlled<'input', string>): ReactElement {
  const [draft, setDraft] = useState(value);
  useEffect(() => setDraft(value), [value]);
  const commit = (): unknown => draft !== value && onChange(draft);
  return (
    <TextInput
      value={draft}
      onChange={setDraft}
      onBlur={commit}
      onKeyDown={(event) => isSubmitKey(event) && commit()}
      {...props}
    />
  );
}

export function TextArea({ className, onChange, ...props }: Controlled<'textarea', string>): ReactElement {
  return (
    <textarea
      spellCheck={false}
      className={classes(CONTROL, 'py-1', className)}
      onChange={(event) => onChange(event.target.value)}
      {...props}
    />
  );
}

export function SearchInput({
  label,
  className,
  ...props
}: Controlled<'input', string> & { label: string }): ReactElement {
  return (
    <div className={classes('relative min-w-0', className)}>
      <Search className="pointer-events-none absolute top-1.5 left-2 text-muted" />
      <TextInput type="search" aria-label={label} placeholder={label} className="w-full pl-7" {...props} />
    </div>
  );
}

interface ParsedProps<Value> extends Omit<Controlled<'input', string>, 'onChange'> {
  /** Null for a text that it cannot read. */
  parse(typed: string): Value | null;
  /** Says which form is wanted. */
  problem: string;
  onChange(value: Value): void;
}

/** For a time or a date, typed in one form in every language and browser. */
export function ParsedInput<Value>({
  parse,
  problem,
  className,
  onChange,
  ...props
}: ParsedProps<Value>): ReactElement {
  const commit = (typed: string): void => {
    const value = parse(typed.normalize('NFKC').trim());
    if (value === null) toast(problem, { isError: true });
    else onChange(value);
  };
  return <CommitInput className={classes('text-center tabular-nums', className)} onChange={commit} {...props} />;
}

interface ToggleProps {
  checked: boolean;
  onChange(checked: boolean): void;
  disabled?: boolean;
}

export function Switch({ label, onChange, ...props }: ToggleProps & { label: string }): ReactElement {
  return (
    <RadixSwitch.Root
      aria-label={label}
      onCheckedChange={onChange}
      className="h-[18px] w-8 shrink-0 rounded-full bg-edge p-0.5 focus-visible:outline-offset-1 disabled:opacity-50 data-[state=checked]:bg-accent-fill"
      {...props}
    >
      <RadixSwitch.Thumb className="block size-3.5 rounded-full bg-white transition-transform data-[state=checked]:translate-x-3.5" />
    </RadixSwitch.Root>
  );
}

export function Checkbox({ children, onChange, ...props }: ToggleProps & { children: ReactNode }): ReactElement {
  return (
    <label className="inline-flex min-w-0 items-center gap-2">
      <input type="checkbox" className="shrink-0" onChange={(event) => onChange(event.target.checked)} {...props} />
      {children}
    </label>
  );
}

/** A label above one control, with an optional line of help below. */
export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <div className="flex min-w-0 flex-col gap-1">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label className="flex flex-col gap-1">
        <span className="font-medium">{label}</span>
        {children}
      </label>
      {hint && <div className="text-muted text-xs">{hint}</div>}
    </div>
  );
}
