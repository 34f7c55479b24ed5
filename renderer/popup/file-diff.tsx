import type { ReactElement } from 'react';
import { DiffView } from '../components/diff-view';
import { Callout } from '../components/status';
import { useText } from '../shell/appearance';
import { popupText } from './texts';

function endingsOf(text: string): 'LF' | 'CRLF' | 'mixed' | undefined {
  const [hasCrlf, hasLf] = [text.includes('\r\n'), /(?<!\r)\n/.test(text)];
  if (hasCrlf) return hasLf ? 'mixed' : 'CRLF';
  return hasLf ? 'LF' : undefined;
}

const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

/** A change of line endings is said once, so that it does not bury the lines whose text changes. */
export function FileDiff({ path, before, after }: { path: string; before: string; after: string }): ReactElement {
  const text = useText(popupText);
  const [from, to] = [endingsOf(before), endingsOf(after)];
  const isOnlyEndings = before !== after && withLf(before) === withLf(after);
  return (
    <>
      {from && to && (from !== to || isOnlyEndings) && (
        <Callout>{text.endingsChange(text.endings[from], text.endings[to])}</Callout>
      )}
      {!isOnlyEndings && <DiffView before={withLf(before)} after={withLf(after)} path={path} />}
    </>
  );
}
