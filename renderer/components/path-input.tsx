import type { ReactElement } from 'react';
import { call, isDesktop } from '../bridge/call';
import { useText } from '../shell/appearance';
import { Button } from './button';
import { TextInput } from './fields';
import { commonText } from './texts';
import { attempt } from './toast';

interface PathInputProps {
  label: string;
  kind: 'file' | 'folder' | 'save';
  value: string;
  placeholder?: string;
  onChange(path: string): void;
}

/** A path to type, with the system's picker beside it in the tray app. */
export function PathInput({ label, kind, ...input }: PathInputProps): ReactElement {
  const text = useText(commonText);
  const browse = async (): Promise<void> => {
    const path = await attempt(call('desktop.pickPath', { kind, defaultPath: input.value || undefined }));
    if (path) input.onChange(path);
  };
  return (
    <div className="flex min-w-0 gap-2">
      <TextInput aria-label={label} className="flex-1 font-mono text-xs" {...input} />
      {isDesktop && <Button onClick={browse}>{text.browse}</Button>}
    </div>
  );
}
