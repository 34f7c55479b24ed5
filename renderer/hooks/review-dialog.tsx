import type { ReactElement } from 'react';
import { call } from '../bridge/call';
import { Button } from '../components/button';
import { Dialog } from '../components/dialog';
import { Path } from '../components/path';
import { Badge } from '../components/status';
import { attempt } from '../components/toast';
import { hooksText } from '../locales/hooks';
import { useText } from '../shell/appearance';
import type { WorkingFile } from './drafts';
import type { Editor } from './editor';
import { switchOff, tryEdit } from './entries';
import { HookCode, HookTitle } from './hook-parts';

/** Only what was shown is marked as reviewed. The rest comes up next. */
const SHOWN_AT_ONCE = 100;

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
  const hooks = [...file.unreviewed].sort((a, b) => b.risks.length - a.risks.length).slice(0, SHOWN_AT_ONCE);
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
        </div>
      ))}
    </Dialog>
  );
}
