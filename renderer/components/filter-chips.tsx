import { Check, ChevronDown, ChevronRight, ListFilter, type LucideIcon, X } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { type ReactElement, useRef } from 'react';
import { useText } from '../shell/appearance';
import { Button } from './button';
import { classes } from './classes';
import type { Option } from './fields';
import { commonText } from './texts';

/** One way to narrow a list. */
export interface Facet {
  name: string;
  icon: LucideIcon;
  value: string;
  /** The first is the value that needs no choosing. */
  options: readonly Option<string>[];
  /** Its first value narrows the list too, so its chip always shows. */
  isAlwaysShown?: boolean;
  onChange(value: string): void;
}

const PANEL =
  'z-40 max-h-[min(24rem,var(--radix-popper-available-height))] min-w-36 max-w-[min(26rem,var(--radix-popper-available-width))] overflow-y-auto rounded-lg border bg-raised p-1 shadow-lg';
const ROW =
  'flex h-7 cursor-default items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-hover data-[state=open]:bg-hover';

const isSet = ({ value, options }: Facet): boolean => value !== options[0]?.value;

function Choices({ facet: { value, options, onChange } }: { facet: Facet }): ReactElement {
  return (
    <DropdownMenu.RadioGroup value={value} onValueChange={onChange}>
      {options.map((option) => (
        <DropdownMenu.RadioItem key={option.value} value={option.value} className={ROW}>
          <span className="flex-1 truncate">{option.label}</span>
          <Check className={option.value === value ? 'text-accent' : 'invisible'} />
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}

function Chip({ facet, onReset }: { facet: Facet; onReset(): void }): ReactElement {
  const text = useText(commonText);
  const { name, icon: Icon, value, options } = facet;
  const label = options.find((option) => option.value === value)?.label ?? value;
  return (
    <div
      className={classes(
        'flex h-7 min-w-0 max-w-56 rounded-full text-xs',
        isSet(facet) ? 'bg-accent-soft text-accent' : 'bg-hover',
      )}
    >
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger
          aria-label={`${name}: ${label}`}
          title={name}
          className="flex min-w-0 items-center gap-1.5 rounded-full pr-1.5 pl-2.5 font-medium"
        >
          <Icon className="size-3.5!" />
          <span className="truncate">{label}</span>
          {!isSet(facet) && <ChevronDown className="size-3.5! text-muted" />}
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content align="start" sideOffset={4} collisionPadding={8} className={PANEL}>
            <Choices facet={facet} />
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      {isSet(facet) && (
        <button
          type="button"
          aria-label={text.removeFilter(name)}
          className="-ml-1 rounded-full pr-2 pl-1 hover:text-ink"
          onClick={onReset}
        >
          <X className="size-3.5!" />
        </button>
      )}
    </div>
  );
}

/** A chip for each filter that is set, and a menu of them all. For a toolbar, beside its search. */
export function FilterChips({ facets }: { facets: Facet[] }): ReactElement {
  const text = useText(commonText);
  const button = useRef<HTMLButtonElement>(null);
  const reset = ({ options, onChange }: Facet): void => {
    onChange(options[0]?.value ?? '');
    button.current?.focus();
  };
  return (
    <>
      {facets
        .filter((facet) => facet.isAlwaysShown || isSet(facet))
        .map((facet) => (
          <Chip key={facet.name} facet={facet} onReset={() => reset(facet)} />
        ))}
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger asChild>
          <Button ref={button} variant="ghost" icon={ListFilter}>
            {text.filter}
          </Button>
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content align="end" sideOffset={4} collisionPadding={8} className={PANEL}>
            {facets.map((facet) => (
              <DropdownMenu.Sub key={facet.name}>
                <DropdownMenu.SubTrigger className={ROW}>
                  <facet.icon className="text-muted" />
                  <span className="flex-1">{facet.name}</span>
                  <ChevronRight className="text-muted" />
                </DropdownMenu.SubTrigger>
                <DropdownMenu.Portal>
                  <DropdownMenu.SubContent sideOffset={4} collisionPadding={8} className={PANEL}>
                    <Choices facet={facet} />
                  </DropdownMenu.SubContent>
                </DropdownMenu.Portal>
              </DropdownMenu.Sub>
            ))}
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
    </>
  );
}
