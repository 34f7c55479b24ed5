import type { ReactElement } from 'react';

export default function InboxView(): ReactElement {
  return <div />;
}
