import { Plus, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Exception } from '../../src/features/guard/settings';
import type { Localized } from '../../src/lib/text/localized';
import { textOf } from '../../src/lib/text/problem';
import { call } from '../bridge/call';
import { Button, IconButton } from '../components/button';
import { Dialog } from '../components/dialog';
import { Field, TextInput } from '../components/fields';
import { Card, Row, Section } from '../components/layout';
import { useShortPath } from '../components/path';
import { ErrorNote } from '../components/status';
import { commonText } from '../components/texts';
import { attempt } from '../components/toast';
import { useText } from '../shell/appearance';
import { ScopeSelect, useScopeName } from './scope';
import { guardText } from './texts';

function ExceptionDialog({ initial, onClose }: { initial: Exception; onClose(): void }): ReactElement {
  const text = useText(guardText);
  const [draft, setDraft] = useState(initial);
  const [error, setError] = useState<Localized>();
  return (
    <Dialog
      title={text.addException}
      onClose={onClose}
      onSubmit={() => call('guard.addException', draft).then(onClose, (failure) => setError(textOf(failure)))}
      actions={
        <Button type="submit" variant="primary" disabled={draft.pattern.trim() === ''}>
          {useText(commonText).add}
        </Button>
      }
    >
      <Field label={text.exceptionPattern} hint={text.exceptionHint}>
        <TextInput
          className="font-mono text-xs"
          placeholder="git branch -D tmp/*"
          value={draft.pattern}
          onChange={(pattern) => setDraft({ ...draft, pattern })}
        />
      </Field>
      <div className="flex">
        <ScopeSelect value={draft.project} onChange={(project) => setDraft({ ...draft, project })} />
      </div>
      <ErrorNote error={error} />
    </Dialog>
  );
}

interface ExceptionsProps {
  rule: string;
  project: string | undefined;
  exceptions: Exception[];
}

export function Exceptions({ rule, project, exceptions }: ExceptionsProps): ReactElement {
  const text = useText(guardText);
  const scopeName = useScopeName();
  const shortPath = useShortPath();
  const [isAdding, setAdding] = useState(false);
  const own = exceptions.filter((exception) => exception.rule === rule);
  return (
    <Section
      title={text.exceptions}
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {text.addException}
        </Button>
      }
    >
      {own.length === 0 ? (
        <p className="text-muted">{text.noExceptions}</p>
      ) : (
        <Card>
          {own.map((exception) => (
            <Row
              key={`${exception.pattern} ${exception.project} ${exception.call}`}
              label={
                <code className="font-mono font-normal text-xs [overflow-wrap:anywhere]">
                  {shortPath(exception.pattern)}
                </code>
              }
              hint={[scopeName(exception.project), exception.call && text.exactCall].filter(Boolean).join(' · ')}
            >
              <IconButton
                icon={X}
                label={text.removeException}
                onClick={() => attempt(call('guard.removeException', exception))}
              />
            </Row>
          ))}
        </Card>
      )}
      {isAdding && <ExceptionDialog initial={{ rule, project, pattern: '' }} onClose={() => setAdding(false)} />}
    </Section>
  );
}
