import { localTime } from '../../src/features/log/local-time';
import type { ExportFormat, LogFilter } from '../../src/features/log/types';
import { call, isDesktop } from '../bridge/call';

const DOWNLOAD_GRACE_MS = 60_000;

/** Each part becomes a Blob at once, which the browser may keep on disk, so the page never holds the whole text. */
async function download(filter: LogFilter, format: ExportFormat, name: string): Promise<number> {
  const blobs: Blob[] = [];
  let count = 0;
  for (let before: number | null | undefined = filter.before; before !== null; ) {
    const rest: LogFilter = { ...filter, before };
    const part = await call('log.exportPart', { filter: rest, format, isFirst: blobs.length === 0 });
    blobs.push(new Blob([part.text]));
    count += part.count;
    before = part.next;
  }
  const href = URL.createObjectURL(new Blob(blobs));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
  return count;
}

/** Returns the number of entries saved, or null if the person cancels. */
export async function saveExport(filter: LogFilter, format: ExportFormat): Promise<number | null> {
  const name = `hooktray-log-${localTime(Date.now()).slice(0, 10)}.${format}`;
  if (!isDesktop) return download(filter, format, name);
  const path = await call('desktop.pickPath', { kind: 'save', defaultPath: name });
  return path === null ? null : call('log.export', { filter, format, path });
}
