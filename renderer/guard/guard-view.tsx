import type { ReactElement } from 'react';

export default function GuardView(): ReactElement {
  return <div />;
}
