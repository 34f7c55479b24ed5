import type { ReactElement } from 'react';

export default function LogView(): ReactElement {
  return <div />;
}
