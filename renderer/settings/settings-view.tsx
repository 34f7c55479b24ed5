import type { ReactElement } from 'react';

export default function SettingsView(): ReactElement {
  return <div />;
}
