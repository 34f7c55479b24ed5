import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import { classes } from './classes';
import './double-click';

const VARIANTS = {
  plain: 'border-edge bg-raised enabled:hover:bg-hover',
  primary: 'border-transparent bg-accent-fill text-white enabled:hover:brightness-110 focus-visible:outline-offset-1',
  danger: 'border-transparent bg-danger-fill text-white enabled:hover:brightness-110 focus-visible:outline-offset-1',
  ghost: 'border-transparent text-muted enabled:hover:bg-hover enabled:hover:text-ink',
};

const BASE = 'inline-flex h-7 shrink-0 items-center justify-center gap-1.5 rounded-md border disabled:opacity-50';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  icon?: LucideIcon;
}

export function Button({ variant = 'plain', icon: Icon, className, children, ...props }: ButtonProps): ReactElement {
  return (
    <button
      type="button"
      className={classes(BASE, 'whitespace-nowrap px-2.5 font-medium', VARIANTS[variant], className)}
      {...props}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ButtonProps {
  icon: LucideIcon;
  label: string;
}

export function IconButton({
  variant = 'ghost',
  icon: Icon,
  label,
  className,
  ...props
}: IconButtonProps): ReactElement {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={classes(BASE, 'w-7', VARIANTS[variant], className)}
      {...props}
    >
      <Icon />
    </button>
  );
}
