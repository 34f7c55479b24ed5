import { type ReactElement, useState } from 'react';
import type { Variable } from '../../src/features/environment/types';
import type { Localized } from '../../src/lib/text/localized';
import { textOf } from '../../src/lib/text/problem';
import { call } from '../bridge/call';
import { Button } from '../components/button';
import { Dialog } from '../components/dialog';
import { Field, TextArea, TextInput } from '../components/fields';
import { Section } from '../components/layout';
import { ErrorNote } from '../components/status';
import { commonText } from '../components/texts';
import { attempt, toast } from '../components/toast';
import { VisibleText } from '../components/visible-text';
import { useText } from '../shell/appearance';
import { AddButton, Entry, Rows } from './parts';
import { projectsText } from './texts';

const NEW: Variable = { name: '', value: '' };

function VariableDialog({
  root,
  initial,
  onClose,
}: {
  root: string;
  initial: Variable;
  onClose(): void;
}): ReactElement {
  const text = useText(projectsText);
  const common = useText(commonText);
  const [draft, setDraft] = useState(initial);
  const [error, setError] = useState<Localized>();
  const name = draft.name.trim();
  const save = (): unknown =>
    call('projects.setVariable', { root, name, value: draft.value, replaces: initial.name }).then(onClose, (failure) =>
      setError(textOf(failure)),
    );
  return (
    <Dialog
      title={initial === NEW ? text.addVariable : text.editVariable}
      onClose={onClose}
      onSubmit={save}
      actions={
        <Button type="submit" variant="primary" disabled={name === ''}>
          {common.save}
        </Button>
      }
    >
      <Field label={text.name}>
        <TextInput
          className="font-mono text-xs"
          placeholder="DATABASE_URL"
          value={draft.name}
          onChange={(typed) => setDraft({ ...draft, name: typed })}
        />
      </Field>
      <Field label={text.value} hint={name === 'PATH' ? text.pathHint : text.valueHint}>
        <TextArea
          className="font-mono text-xs"
          rows={3}
          value={draft.value}
          onChange={(value) => setDraft({ ...draft, value })}
        />
      </Field>
      <ErrorNote error={error} />
    </Dialog>
  );
}

export function Variables({ root, variables }: { root: string; variables: Variable[] }): ReactElement {
  const text = useText(projectsText);
  const [editing, setEditing] = useState<Variable | null>(null);
  const remove = async (variable: Variable): Promise<void> => {
    await call('projects.removeVariable', { root, name: variable.name });
    const run = (): unknown => attempt(call('projects.setVariable', { root, ...variable }));
    toast(text.removed(variable.name), { action: { label: text.undo, run } });
  };
  return (
    <Section title={text.variables} actions={<AddButton label={text.addVariable} onClick={() => setEditing(NEW)} />}>
      <Rows empty={text.noVariables}>
        {variables.map((variable) => (
          <Entry
            key={variable.name}
            name={variable.name}
            onEdit={() => setEditing(variable)}
            onRemove={() => attempt(remove(variable))}
          >
            <span className="line-clamp-2">
              <VisibleText>{variable.value}</VisibleText>
            </span>
          </Entry>
        ))}
      </Rows>
      {editing && <VariableDialog root={root} initial={editing} onClose={() => setEditing(null)} />}
    </Section>
  );
}
