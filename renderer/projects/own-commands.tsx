import { type ReactElement, useRef, useState } from 'react';
import { formatShape, type OwnCommand } from '../../src/features/format/settings';
import { Button } from '../components/button';
import { Dialog } from '../components/dialog';
import { Checkbox, Field, TextInput } from '../components/fields';
import { Section } from '../components/layout';
import { Callout } from '../components/status';
import { commonText } from '../components/texts';
import { toast } from '../components/toast';
import { VisibleText } from '../components/visible-text';
import { useText } from '../shell/appearance';
import { AddButton, Entry, Rows } from './parts';
import { projectsText } from './texts';

interface CommandDialogProps {
  initial: OwnCommand | undefined;
  onSave(command: OwnCommand): void;
  onClose(): void;
}

function CommandDialog({ initial, onSave, onClose }: CommandDialogProps): ReactElement {
  const text = useText(projectsText);
  const common = useText(commonText);
  const [draft, setDraft] = useState(initial ?? { glob: '', command: '' });
  const isValid = formatShape.commands.safeParse([draft]).success;
  const lacksFile = !isValid && draft.glob.trim() !== '' && draft.command.trim() !== '';
  return (
    <Dialog
      title={initial ? text.editCommand : text.addCommand}
      onClose={onClose}
      onSubmit={() => {
        onSave({ ...draft, glob: draft.glob.trim() });
        onClose();
      }}
      actions={
        <Button type="submit" variant="primary" disabled={!isValid}>
          {common.save}
        </Button>
      }
    >
      <Field label={text.glob} hint={text.globHint}>
        <TextInput
          className="font-mono text-xs"
          placeholder="*.toml"
          value={draft.glob}
          onChange={(glob) => setDraft({ ...draft, glob })}
        />
      </Field>
      <Field label={text.command} hint={draft.filter ? text.filterHint : text.commandHint}>
        <TextInput
          className="font-mono text-xs"
          placeholder={draft.filter ? 'taplo fmt -' : 'taplo fmt {file}'}
          value={draft.command}
          onChange={(command) => setDraft({ ...draft, command })}
        />
      </Field>
      <Checkbox checked={draft.filter ?? false} onChange={(filter) => setDraft({ ...draft, filter })}>
        {text.filter}
      </Checkbox>
      {lacksFile && <Callout tone="warning">{text.needsFile}</Callout>}
    </Dialog>
  );
}

export function OwnCommands({
  commands,
  onChange,
}: {
  commands: OwnCommand[];
  onChange(commands: OwnCommand[]): void;
}): ReactElement {
  const text = useText(projectsText);
  /** An index, which is one past the end for a new command. */
  const [editing, setEditing] = useState<number | null>(null);
  const latest = useRef(commands);
  latest.current = commands;
  const remove = (index: number, removed: OwnCommand): void => {
    onChange(commands.filter((_, other) => other !== index));
    // The list may have changed again by the time of the undo.
    const run = (): void => {
      const others = latest.current.filter((each) => each !== removed);
      onChange([...others.slice(0, index), removed, ...others.slice(index)]);
    };
    toast(text.removed(removed.glob), { action: { label: text.undo, run } });
  };
  return (
    <Section
      title={text.commands}
      actions={<AddButton label={text.addCommand} onClick={() => setEditing(commands.length)} />}
    >
      <Rows empty={text.noCommands}>
        {commands.map((entry, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: commands have no identity but their place
          <Entry key={index} name={entry.glob} onEdit={() => setEditing(index)} onRemove={() => remove(index, entry)}>
            <VisibleText>{entry.command}</VisibleText>
          </Entry>
        ))}
      </Rows>
      {editing !== null && (
        <CommandDialog
          initial={commands[editing]}
          onSave={(command) => onChange([...commands.slice(0, editing), command, ...commands.slice(editing + 1)])}
          onClose={() => setEditing(null)}
        />
      )}
    </Section>
  );
}
