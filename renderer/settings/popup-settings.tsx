import type { KeyboardEvent, ReactElement } from 'react';
import type { HotkeyAction } from '../../src/features/alerts/settings';
import { guardSection } from '../../src/features/guard/settings';
import { call, isDesktop } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { TextInput } from '../components/fields';
import { Card, Row, Section } from '../components/layout';
import { useText } from '../shell/appearance';
import { acceleratorOf } from './accelerator';
import {
  afterSaves,
  changePreferences,
  DurationRow,
  type PreferencesProps,
  SecondsRow,
  SwitchRow,
} from './preferences';
import { settingsText } from './texts';

function HotkeySettings({ preferences: { hotkeys } }: PreferencesProps): ReactElement {
  const text = useText(settingsText);
  const unusable = useQuery('desktop.status').data?.unusableHotkeys ?? [];
  const record = (action: HotkeyAction, event: KeyboardEvent): void => {
    const keys = event.key === 'Backspace' || event.key === 'Delete' ? '' : acceleratorOf(event);
    if (keys === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    changePreferences((current) => ({ hotkeys: { ...current.hotkeys, [action]: keys } }));
  };
  return (
    <Section title={text.hotkeys}>
      <Card>
        {(Object.keys(text.hotkeyNames) as HotkeyAction[]).map((action) => (
          <Row
            key={action}
            label={text.hotkeyNames[action]}
            hint={
              unusable.includes(action) ? (
                <span className="text-danger">{text.hotkeyUnusable}</span>
              ) : (
                action === 'allow' && text.allowHotkeyHint
              )
            }
          >
            <TextInput
              readOnly
              aria-label={text.hotkeyNames[action]}
              className="w-48 text-center"
              placeholder={text.unbound}
              value={hotkeys[action]}
              onChange={() => {}}
              onKeyDown={(event) => record(action, event)}
            />
          </Row>
        ))}
      </Card>
      <p className="text-muted text-xs">{text.hotkeysHint}</p>
    </Section>
  );
}

export function PopupSettings({ preferences }: PreferencesProps): ReactElement {
  const text = useText(settingsText);
  const denyAfter = useQuery('requests.denyAfter').data;
  return (
    <>
      <Card>
        <SwitchRow preferences={preferences} name="popups" label={text.popups} hint={text.popupsHint} />
        <SecondsRow preferences={preferences} name="handBackSeconds" label={text.handBack} hint={text.handBackHint} />
        {denyAfter !== undefined && (
          <DurationRow
            label={text.denyAfter}
            hint={text.denyAfterHint}
            value={denyAfter}
            schema={guardSection.shape.denyAfterSeconds}
            onSave={(seconds) => afterSaves(() => call('requests.setDenyAfter', { seconds }))}
          />
        )}
      </Card>
      {isDesktop && <HotkeySettings preferences={preferences} />}
    </>
  );
}
