import type { ReactElement } from 'react';

export default function HooksView(): ReactElement {
  return <div />;
}
