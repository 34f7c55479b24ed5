import type { ReactNode } from 'react';
import { call, isDesktop } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Switch } from '../components/fields';
import { Card, Row } from '../components/layout';
import { Segmented } from '../components/segmented';
import { attempt } from '../components/toast';
import { useText } from '../shell/appearance';
import { settingsText } from './texts';

export function GeneralSettings(): ReactNode {
  const text = useText(settingsText);
  const appearance = useQuery('app.appearance').data;
  const desktop = useQuery('desktop.status', isDesktop ? undefined : null).data;
  if (!appearance) return null;
  return (
    <Card>
      <Row label={text.language}>
        <Segmented
          label={text.language}
          value={appearance.language}
          onChange={(language) => attempt(call('app.setAppearance', { language }))}
          options={[
            { value: 'system', label: text.system },
            { value: 'en', label: 'English' },
            { value: 'zh', label: '简体中文' },
          ]}
        />
      </Row>
      <Row label={text.theme}>
        <Segmented
          label={text.theme}
          value={appearance.theme}
          onChange={(theme) => attempt(call('app.setAppearance', { theme }))}
          options={(['system', 'light', 'dark'] as const).map((value) => ({ value, label: text[value] }))}
        />
      </Row>
      {desktop && (
        <Row label={text.startAtLogin} hint={text.startAtLoginHint}>
          <Switch
            label={text.startAtLogin}
            checked={desktop.startsAtLogin}
            onChange={(enabled) => attempt(call('desktop.setStartAtLogin', { enabled }))}
          />
        </Row>
      )}
    </Card>
  );
}
