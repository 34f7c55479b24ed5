import { type ReactElement, useState } from 'react';
import { call } from '../bridge/call';
import { Button } from '../components/button';
import { CodeBlock } from '../components/code';
import { Dialog } from '../components/dialog';
import { Path } from '../components/path';
import { Badge } from '../components/status';
import { attempt } from '../components/toast';
import { useText } from '../shell/appearance';
import type { WorkingFile } from './drafts';
import type { Editor } from './editor';
import { switchOff, tryEdit } from './entries';
import { HookCode, HookTitle } from './hook-parts';
import { hooksText } from './texts';

function Script({ path, root, text }: { path: string; root?: string; text?: string }): ReactElement | null {
  const [isOpen, setOpen] = useState(false);
  if (text === undefined) return null;
  return (
    <details onToggle={(toggle) => setOpen(toggle.currentTarget.open)}>
      <summary className="cursor-default rounded text-muted">
        <Path path={path} root={root} />
      </summary>
      {isOpen && <CodeBlock language={path}>{text}</CodeBlock>}
    </details>
  );
}

export function ReviewDialog({
  file,
  editor,
  onClose,
}: {
  file: WorkingFile;
  editor: Editor;
  onClose(): void;
}): ReactElement {
  const text = useText(hooksText);
  const { hooks = [], scripts = {} } = file.review ?? {};
  const accept = (): void => {
    attempt(call('hooks.markReviewed', { path: file.path, fingerprints: hooks.map(({ fingerprint }) => fingerprint) }));
    onClose();
  };
  return (
    <Dialog
      wide
      title={text.reviewTitle}
      onClose={onClose}
      actions={
        <Button variant="primary" onClick={accept}>
          {text.markReviewed(hooks.length)}
        </Button>
      }
    >
      <Path path={file.path} />
      <p className="text-muted">{text.reviewNote}</p>
      {hooks.map((hook) => (
        <div key={`${hook.event} ${hook.group} ${hook.index}`} className="flex flex-col gap-1">
          <div className="flex flex-wrap items-center gap-1.5">
            <HookTitle hook={hook} />
            {hook.risks.map((risk) => (
              <Badge key={risk} tone="danger">
                {text.risks[risk]}
              </Badge>
            ))}
            <Button
              onClick={() => {
                onClose();
                if (tryEdit(() => switchOff(file, hook))) editor.reviewAndSave();
              }}
            >
              {text.switchOff}
            </Button>
          </div>
          <HookCode hook={hook} />
          {hook.scripts.map((path) => (
            <Script key={path} path={path} root={file.project} text={scripts[path]} />
          ))}
        </div>
      ))}
    </Dialog>
  );
}
