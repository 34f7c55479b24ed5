import { Play } from 'lucide-react';
import type { ReactElement } from 'react';
import { ALERT_KINDS, type AlertKind } from '../../src/core/notice-types';
import { type KindPreferences, SOUNDS } from '../../src/features/alerts/settings';
import { DEFAULT_PHRASES } from '../../src/features/alerts/wording';
import { call } from '../bridge/call';
import { IconButton } from '../components/button';
import { Checkbox, CommitInput, Select } from '../components/fields';
import { Card, Section } from '../components/layout';
import { useLanguage, useText } from '../shell/appearance';
import { afterSaves, changePreferences, type PreferencesProps } from './preferences';
import { settingsText } from './texts';

function KindRow({ kind, values }: { kind: AlertKind; values: KindPreferences }): ReactElement {
  const language = useLanguage();
  const text = settingsText[language];
  const name = text.kinds[kind];
  const save = (changes: Partial<KindPreferences>): void =>
    changePreferences((current) => ({ [kind]: { ...current[kind], ...changes } }));
  return (
    <fieldset aria-label={name} className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-1.5 px-3 py-2">
      <div className="w-30 font-medium">{name}</div>
      <Checkbox checked={values.notify} onChange={(notify) => save({ notify })}>
        {text.notify}
      </Checkbox>
      <Checkbox checked={values.speak} onChange={(speak) => save({ speak })}>
        {text.speak}
      </Checkbox>
      <Select
        aria-label={text.sound}
        value={values.sound}
        onChange={(sound) => save({ sound })}
        options={SOUNDS.map((value) => ({ value, label: text.sounds[value] }))}
      />
      <div className="flex min-w-[min(18rem,100%)] flex-1 gap-1">
        <CommitInput
          aria-label={text.phrase}
          className="flex-1"
          maxLength={200}
          placeholder={DEFAULT_PHRASES[language][kind]}
          value={values.phrase[language]}
          onChange={(phrase) => save({ phrase: { ...values.phrase, [language]: phrase } })}
        />
        <IconButton icon={Play} label={text.test} onClick={() => afterSaves(() => call('speech.test', { kind }))} />
      </div>
    </fieldset>
  );
}

export function EventSettings({ preferences }: PreferencesProps): ReactElement {
  const text = useText(settingsText);
  return (
    <Section title={text.events}>
      <Card>
        {ALERT_KINDS.map((kind) => (
          <KindRow key={kind} kind={kind} values={preferences[kind]} />
        ))}
      </Card>
      <p className="text-muted text-xs">{text.phraseHint}</p>
    </Section>
  );
}
