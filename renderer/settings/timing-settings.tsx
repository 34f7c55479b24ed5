import type { ReactElement } from 'react';
import { isDesktop } from '../bridge/call';
import { CommitInput, Switch } from '../components/fields';
import { Card, Row, Section } from '../components/layout';
import { useText } from '../shell/appearance';
import { changePreferences, type PreferencesProps, SecondsRow, SwitchRow, savePreferences } from './preferences';
import { settingsText } from './texts';

const USUAL_QUIET_HOURS = { from: '22:00', to: '08:00' };

export function TimingSettings({ preferences }: PreferencesProps): ReactElement {
  const text = useText(settingsText);
  const { quietHours } = preferences;
  return (
    <Section title={text.timing}>
      <Card>
        <Row label={text.quietHours} hint={text.quietHoursHint}>
          {quietHours &&
            (['from', 'to'] as const).map((end) => (
              <CommitInput
                key={end}
                type="time"
                aria-label={text[end]}
                value={quietHours[end]}
                onChange={(time) =>
                  time &&
                  changePreferences((current) => ({
                    quietHours: { ...(current.quietHours ?? quietHours), [end]: time },
                  }))
                }
              />
            ))}
          <Switch
            label={text.quietHours}
            checked={quietHours !== null}
            onChange={(isOn) => savePreferences({ quietHours: isOn ? USUAL_QUIET_HOURS : null })}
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
