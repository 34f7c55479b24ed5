import { memo, type ReactElement, type ReactNode, useState } from 'react';
import { useText } from '../shell/appearance';
import { Button } from './button';
import { markStretches, type Stretch } from './changed-words';
import { classes } from './classes';
import { highlight, type Token } from './highlight';
import { commonText } from './texts';
import { VisibleText } from './visible-text';

const CHARACTERS_AT_FIRST = 50_000;

interface CodeProps {
  /** A language's name or a file name. */
  language?: string;
  /** The parts that a diff points out. */
  changed?: Stretch[];
  /** The text's colours, where they depend on what stands around it. */
  tokens?: Token[];
  children: string;
}

export const Highlighted = memo(
  ({ language, changed = [], tokens, children }: CodeProps): ReactNode =>
    markStretches(tokens ?? highlight(children, language), changed).map(({ text, className }, index) => (
      // biome-ignore lint/suspicious/noArrayIndexKey: tokens have no identity but their place
      <span key={index} className={className}>
        <VisibleText>{text}</VisibleText>
      </span>
    )),
);

/** Highlighted text that is cut, with a button for the rest, only where it is too long to lay out at once. */
export function LongText({ children, ...code }: CodeProps): ReactElement {
  const text = useText(commonText);
  const [limit, setLimit] = useState(CHARACTERS_AT_FIRST);
  return (
    <>
      <Highlighted {...code}>{children.slice(0, limit)}</Highlighted>
      {children.length > limit && (
        <Button className="m-1 font-sans" onClick={() => setLimit(limit * 4)}>
          {text.showRest(children.length - limit)}
        </Button>
      )}
    </>
  );
}

/** Wraps long lines, so that nothing hides beyond the edge. */
export function CodeBlock({ className, ...code }: CodeProps & { className?: string }): ReactElement {
  return (
    <pre
      className={classes(
        'whitespace-break-spaces rounded-lg border bg-panel px-3 py-2 font-mono text-xs [overflow-wrap:anywhere] [tab-size:4]',
        className,
      )}
    >
      <LongText {...code} />
    </pre>
  );
}
