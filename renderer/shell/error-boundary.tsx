import { Component, type ReactElement, type ReactNode } from 'react';
import { messageOf } from '../../src/lib/text/problem';
import { Callout } from '../components/status';
import { useText } from './appearance';
import { shellText } from './texts';

function Crash({ error }: { error: string }): ReactElement {
  return (
    <Callout tone="danger" className="m-4">
      {useText(shellText).crashed}
      <div className="font-mono text-xs">{error}</div>
    </Callout>
  );
}

export class ErrorBoundary extends Component<{ onError?(): void; children: ReactNode }, { error?: string }> {
  override state: { error?: string } = {};

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: messageOf(error) };
  }

  override componentDidCatch(): void {
    this.props.onError?.();
  }

  override render(): ReactNode {
    return this.state.error === undefined ? this.props.children : <Crash error={this.state.error} />;
  }
}
