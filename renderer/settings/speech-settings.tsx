import type { ReactElement } from 'react';
import { LANGUAGES } from '../../src/lib/text/localized';
import { useBrowserVoices } from '../alerts/browser-voices';
import { isDesktop } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Select } from '../components/fields';
import { Card, Row, Section } from '../components/layout';
import { Callout } from '../components/status';
import { useLanguage } from '../shell/appearance';
import { changePreferences, type PreferencesProps, SecondsRow, savePreferences } from './preferences';
import { settingsText } from './texts';

const RATES = [0.5, 0.75, 1, 1.25, 1.5, 1.75, 2];

export function SpeechSettings({ preferences }: PreferencesProps): ReactElement {
  const shownLanguage = useLanguage();
  const text = settingsText[shownLanguage];
  const system = useQuery('speech.status', isDesktop ? undefined : null).data;
  const browserVoices = useBrowserVoices(!isDesktop);
  const voices = system?.voices ?? browserVoices;
  const hint = isDesktop ? system?.problem?.[shownLanguage] : voices.length === 0 && text.noBrowserVoices;
  const rates = [...new Set([...RATES, preferences.rate])].sort();
  return (
    <Section title={text.speech}>
      {hint && <Callout tone="warning">{hint}</Callout>}
      <Card>
        {LANGUAGES.map((language) => (
          <Row key={language} label={text.voices[language]}>
            <Select
              aria-label={text.voices[language]}
              className="w-56"
              value={preferences.voice[language]}
              onChange={(voice) => changePreferences((current) => ({ voice: { ...current.voice, [language]: voice } }))}
              options={[
                { value: '', label: text.defaultVoice },
                ...voices.filter((voice) => voice.language === language).map(({ id, label }) => ({ value: id, label })),
              ]}
            />
          </Row>
        ))}
        <Row label={text.rate}>
          <Select
            aria-label={text.rate}
            value={String(preferences.rate)}
            onChange={(rate) => savePreferences({ rate: Number(rate) })}
            options={rates.map((rate) => ({ value: String(rate), label: `${rate}×` }))}
          />
        </Row>
        <SecondsRow preferences={preferences} name="speakTurnsOverSeconds" label={text.speakOver} />
      </Card>
    </Section>
  );
}
