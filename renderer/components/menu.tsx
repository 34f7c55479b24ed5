import type { LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement } from 'react';
import { classes } from './classes';

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
  onSelect(): void;
}

/** `children` is the button that opens it. False items are left out. */
export function Menu({ items, children }: { items: (MenuItem | false)[]; children: ReactElement }): ReactElement {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="end"
          sideOffset={4}
          className="z-40 min-w-44 rounded-lg border bg-raised p-1 shadow-lg"
        >
          {items
            .filter((item) => item !== false)
            .map(({ label, icon: Icon, danger, ...item }) => (
              <DropdownMenu.Item
                key={label}
                className={classes(
                  'flex h-7 cursor-default items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-hover data-disabled:opacity-50',
                  danger && 'text-danger',
                )}
                {...item}
              >
                {Icon && <Icon />}
                {label}
              </DropdownMenu.Item>
            ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
