import type { ReactElement } from 'react';

export default function BackupsView(): ReactElement {
  return <div />;
}
