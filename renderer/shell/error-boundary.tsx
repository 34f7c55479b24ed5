import { Component, type ReactNode } from 'react';
import { messageOf } from '../../src/text/problem';
import { Callout } from '../components/status';

export class ErrorBoundary extends Component<{ message: string; children: ReactNode }, { error?: string }> {
  override state: { error?: string } = {};

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.error === undefined) return this.props.children;
    return (
      <Callout tone="danger" className="m-4">
        {this.props.message}
        <div className="font-mono text-xs">{this.state.error}</div>
      </Callout>
    );
  }
}
