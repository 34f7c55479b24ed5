import type { ReactElement, ReactNode } from 'react';
import { classes } from './classes';

/** The frame of a view: its title, its controls beside that, and a body that fills the rest. */
export function ViewFrame({
  title,
  toolbar,
  children,
}: {
  title: string;
  toolbar?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-2 border-b px-4 py-2">
        <h1 className="mr-2 font-semibold text-[15px]">{title}</h1>
        {toolbar}
      </header>
      {children}
    </div>
  );
}

/** A list beside the detail of what is selected in it, or above that on a phone. */
export function Panes({
  list,
  wideList,
  children,
}: {
  list: ReactNode;
  wideList?: boolean;
  children: ReactNode;
}): ReactElement {
  return (
    <div className="flex min-h-0 flex-1 max-sm:flex-col">
      <div
        className={classes(
          'flex shrink-0 flex-col max-sm:h-2/5 max-sm:border-b sm:border-r',
          wideList ? 'sm:w-1/2' : 'sm:w-[36%] sm:max-w-88',
        )}
      >
        {list}
      </div>
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">{children}</div>
    </div>
  );
}

/** A padded column that scrolls, also by keyboard. */
export function Scroller({
  label,
  className,
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}): ReactElement {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
      tabIndex={0}
      className={classes('flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto p-4 *:shrink-0', className)}
    >
      {children}
    </section>
  );
}

export function Section({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <section className="flex min-w-0 flex-col gap-2">
      <div className="flex items-center gap-2">
        <h2 className="flex-1 font-semibold">{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** A bordered group of `Row`s. */
export function Card({ children }: { children: ReactNode }): ReactElement {
  return <div className="divide-y rounded-lg border">{children}</div>;
}

/** A setting: its name and explanation, then its controls. */
export function Row({
  label,
  hint,
  children,
}: {
  label: ReactNode;
  hint?: ReactNode;
  children?: ReactNode;
}): ReactElement {
  return (
    <div className="flex min-h-11 items-center gap-x-3 gap-y-1.5 px-3 py-2 max-sm:flex-wrap">
      <div className="min-w-0 flex-1 max-sm:basis-40">
        <div className="font-medium">{label}</div>
        {hint && <div className="break-words text-muted text-xs">{hint}</div>}
      </div>
      {children}
    </div>
  );
}

/** Names and values in two columns. Pairs with no value are left out. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }): ReactElement {
  return (
    <dl className="grid grid-cols-[max-content_minmax(0,1fr)] gap-x-4 gap-y-1">
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="break-words">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
