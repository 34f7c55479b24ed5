import { useState } from 'react';
import type { ExportFormat, LogFilter, LogTarget } from '../../src/features/log/types';
import { call } from '../bridge/call';
import { attempt, toast } from '../components/toast';
import { useText } from '../shell/appearance';
import { saveExport } from './save-export';
import { logText } from './texts';

export interface LogActions {
  /** What is under way, if anything. */
  busyWith: string | undefined;
  exportAs(filter: LogFilter, format: ExportFormat): Promise<void>;
  importHistory(): Promise<void>;
  remove(target: LogTarget): Promise<void>;
}

/** The work that can take a while, each with its report. */
export function useLogActions(): LogActions {
  const text = useText(logText);
  const [busyWith, setBusyWith] = useState<string>();
  const track = <T>(label: string, work: Promise<T>): Promise<T | undefined> => {
    setBusyWith(label);
    return attempt(work).finally(() => setBusyWith(undefined));
  };
  return {
    busyWith,
    async exportAs(filter, format) {
      const count = await track(text.exporting, saveExport(filter, format));
      if (typeof count === 'number') toast(text.exported(count));
    },
    async importHistory() {
      const report = await track(text.importing, call('log.import'));
      if (!report) return;
      const { added, known, unreadable, unreadableLines } = report;
      toast(text.importedCount(added, known));
      if (unreadable > 0) toast(text.unreadable(unreadable, unreadableLines.join(', ')), { isError: true });
    },
    async remove(target) {
      const count = await track(text.deleting, call('log.delete', target));
      if (count !== undefined) toast(text.deleted(count));
    },
  };
}
