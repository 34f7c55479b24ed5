import type { ReactElement } from 'react';
import { isDesktop } from '../bridge/call';
import { ParsedInput, Switch } from '../components/fields';
import { Card, Row, Section } from '../components/layout';
import { useText } from '../shell/appearance';
import { changePreferences, type PreferencesProps, SecondsRow, SwitchRow } from './preferences';
import { settingsText } from './texts';

/** Takes 7, 730 and 7:30 as well as 07:30. */
function parseClockTime(typed: string): string | null {
  const [, hours, minutes = '00'] = /^([01]?\d|2[0-3])(?:[:.]?([0-5]\d))?$/.exec(typed) ?? [];
  return hours === undefined ? null : `${hours.padStart(2, '0')}:${minutes}`;
}

export function TimingSettings({ preferences }: PreferencesProps): ReactElement {
  const text = useText(settingsText);
  const { quietHours } = preferences;
  return (
    <Section title={text.timing}>
      <Card>
        <Row label={text.quietHours} hint={text.quietHoursHint}>
          {quietHours &&
            (['from', 'to'] as const).map((end) => (
              <ParsedInput
                key={end}
                className="w-16"
                parse={parseClockTime}
                problem={text.badTime}
                aria-label={text[end]}
                value={quietHours[end]}
                onChange={(time) =>
                  changePreferences((current) => ({
                    quietHours: { ...(current.quietHours ?? quietHours), [end]: time },
                  }))
                }
              />
            ))}
          <Switch
            label={text.quietHours}
            checked={quietHours !== null}
            onChange={(isOn) =>
              changePreferences(({ quietHours: hours, lastQuietHours }) =>
                isOn ? { quietHours: lastQuietHours } : { quietHours: null, lastQuietHours: hours ?? lastQuietHours },
              )
            }
          />
        </Row>
        {isDesktop && (
          <SwitchRow preferences={preferences} name="holdBackInFront" label={text.holdBack} hint={text.holdBackHint} />
        )}
        <SecondsRow preferences={preferences} name="notifyTurnsOverSeconds" label={text.notifyOver} />
        <SecondsRow preferences={preferences} name="remindAfterSeconds" label={text.remind} hint={text.remindHint} />
        <SwitchRow preferences={preferences} name="idleAfterFinished" label={text.idleAfterFinished} />
      </Card>
    </Section>
  );
}
