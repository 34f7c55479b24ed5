import type { ReactElement } from 'react';
import type { ZodMiniType } from 'zod/mini';
import { type AlertPreferences, alertsSection } from '../../src/features/alerts/settings';
import { createQueue } from '../../src/lib/async/queue';
import { call } from '../bridge/call';
import { CommitInput, Switch } from '../components/fields';
import { Row } from '../components/layout';
import { attempt, toast } from '../components/toast';
import { useText } from '../shell/appearance';
import { settingsText } from './texts';

export interface PreferencesProps {
  preferences: AlertPreferences;
}

const inTurn = createQueue();

/**
 * Runs `work` after the saves under way. Leaving a field saves it, and the click that left it must see the new value.
 */
export function afterSaves(work: () => Promise<unknown>): void {
  void inTurn(undefined, () => attempt(work()));
}

/** Changes a field that holds several values, starting from the saved ones, since the page's copy may be stale. */
export function changePreferences(change: (current: AlertPreferences) => Partial<AlertPreferences>): void {
  afterSaves(async () => call('preferences.setAlerts', change((await call('preferences.alerts')).values)));
}

export const savePreferences = (changes: Partial<AlertPreferences>): void =>
  afterSaves(() => call('preferences.setAlerts', changes));

type KeyOf<Type> = {
  [Key in keyof AlertPreferences]: AlertPreferences[Key] extends Type ? Key : never;
}[keyof AlertPreferences];

interface RowProps<Type> extends PreferencesProps {
  name: KeyOf<Type>;
  label: string;
  hint?: string;
}

export function SwitchRow({ preferences, name, label, hint }: RowProps<boolean>): ReactElement {
  return (
    <Row label={label} hint={hint}>
      <Switch label={label} checked={preferences[name]} onChange={(value) => savePreferences({ [name]: value })} />
    </Row>
  );
}

interface DurationProps {
  label: string;
  hint?: string;
  value: number;
  schema: ZodMiniType<number>;
  onSave(seconds: number): void;
}

export function DurationRow({ label, hint, value, schema, onSave }: DurationProps): ReactElement {
  const text = useText(settingsText);
  const save = (typed: string): void => {
    const seconds = schema.safeParse(typed.trim() === '' ? Number.NaN : Number(typed));
    if (seconds.success) onSave(seconds.data);
    else toast(text.badSeconds, { isError: true });
  };
  return (
    <Row label={label} hint={hint}>
      <CommitInput
        aria-label={label}
        inputMode="numeric"
        className="w-16 text-right"
        value={String(value)}
        onChange={save}
      />
      <span className="text-muted">{text.seconds}</span>
    </Row>
  );
}

export function SecondsRow({ preferences, name, ...texts }: RowProps<number>): ReactElement {
  return (
    <DurationRow
      {...texts}
      value={preferences[name]}
      schema={alertsSection.shape[name]}
      onSave={(seconds) => savePreferences({ [name]: seconds })}
    />
  );
}
