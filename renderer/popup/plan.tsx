import { type ReactElement, useState } from 'react';
import { CodeBlock } from '../components/code';
import { Markdown } from '../components/markdown';
import { Segmented } from '../components/segmented';
import { useText } from '../shell/appearance';
import { popupText } from './texts';

/** Markdown can hold text that is not drawn, so the source is one click away. */
export function Plan({ plan }: { plan: string }): ReactElement {
  const text = useText(popupText);
  const [view, setView] = useState<'rendered' | 'source'>('rendered');
  return (
    <>
      {view === 'rendered' ? <Markdown>{plan}</Markdown> : <CodeBlock>{plan}</CodeBlock>}
      <div>
        <Segmented
          label={text.planView}
          value={view}
          onChange={setView}
          options={[
            { value: 'rendered', label: text.rendered },
            { value: 'source', label: text.source },
          ]}
        />
      </div>
    </>
  );
}
