import type { ReactElement } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { revealHidden } from '../../src/lib/text/hidden-characters';
import { CodeBlock } from './code';

/** Longer text is shown as its source, since the parser would hold up the window. */
const MAX_RENDERED_LENGTH = 100_000;

/** Nothing is fetched or followed: links and images show their address as text. Raw HTML stays text too. */
const COMPONENTS: Components = {
  a: ({ href, children }) => (
    <>
      {children}
      {href && href !== children && <span className="text-muted"> ({href})</span>}
    </>
  ),
  img: ({ alt, src }) => <span className="text-muted">{`${alt} (${src})`}</span>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
};

export function Markdown({ children }: { children: string }): ReactElement {
  if (children.length > MAX_RENDERED_LENGTH) return <CodeBlock>{children}</CodeBlock>;
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {revealHidden(children)}
      </ReactMarkdown>
    </div>
  );
}
