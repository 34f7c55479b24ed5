import { Copy } from 'lucide-react';
import type { ReactElement } from 'react';
import { useText } from '../shell/appearance';
import { IconButton } from './button';
import { commonText } from './texts';
import { attempt, toast } from './toast';

export function copyText(value: string): Promise<unknown> {
  return attempt(
    navigator.clipboard.writeText(value).then(() => toast({ en: commonText.en.copied, zh: commonText.zh.copied })),
  );
}

export function CopyButton({ value, label }: { value: string; label?: string }): ReactElement {
  const text = useText(commonText);
  return <IconButton icon={Copy} label={label ?? text.copy} onClick={() => copyText(value)} />;
}
