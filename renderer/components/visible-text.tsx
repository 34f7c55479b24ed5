import type { ReactNode } from 'react';
import { splitHidden } from '../../src/lib/text/hidden-characters';
import { useText } from '../shell/appearance';
import { commonText } from './texts';

/** Text from outside, with hidden and direction-changing characters spelled out. */
export function VisibleText({ children }: { children: string }): ReactNode {
  const { hiddenCharacter } = useText(commonText);
  return splitHidden(children).map(({ text, hidden }, index) =>
    hidden ? (
      <mark
        // biome-ignore lint/suspicious/noArrayIndexKey: runs have no identity but their place
        key={index}
        title={hiddenCharacter}
        className="mx-px rounded bg-danger-fill px-1 font-mono text-[10px] text-white"
      >
        {text}
      </mark>
    ) : (
      text
    ),
  );
}
