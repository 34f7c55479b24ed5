import type { ReactElement } from 'react';

export default function ProjectsView(): ReactElement {
  return <div />;
}
