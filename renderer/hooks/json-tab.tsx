import type { ReactElement } from 'react';
import { isEditable } from '../../src/features/hooks/types';
import { Path } from '../components/path';
import { Badge, ErrorNote } from '../components/status';
import { useText } from '../shell/appearance';
import { setParams, usePlace } from '../shell/navigation';
import { updateDrafts, type WorkingFile } from './drafts';
import type { Editor } from './editor';
import { Findings } from './findings';
import { FileTabs } from './hook-parts';
import { JsonEditor } from './json-editor';
import { hooksText } from './texts';

export default function JsonTab({ editor: { files } }: { editor: Editor }): ReactElement {
  const text = useText(hooksText);
  const { path, line } = usePlace((place) => place.params);
  const file = (files.find((candidate) => candidate.path === path) ?? files[0]) as WorkingFile;
  return (
    <>
      <div className="flex shrink-0 items-center gap-3 overflow-x-auto border-b px-4 py-2">
        <FileTabs files={files} path={file.path} onChange={(next) => setParams({ path: next, line: undefined })} />
        <Path path={file.path} className="flex-1 text-muted" />
        {!isEditable(file) && <Badge>{text.readOnly}</Badge>}
      </div>
      {file.problem ? (
        <ErrorNote error={file.problem} className="m-4" />
      ) : (
        <JsonEditor
          key={file.path}
          label={file.path}
          text={file.draft.text}
          findings={file.isChecked ? file.findings : undefined}
          line={Number(line)}
          onChange={isEditable(file) ? (next) => updateDrafts([file, { text: next }]) : undefined}
        />
      )}
      {file.findings.length > 0 && (
        <div className="max-h-[28%] shrink-0 overflow-y-auto border-t p-2">
          <Findings findings={file.findings} file={file} />
        </div>
      )}
    </>
  );
}
