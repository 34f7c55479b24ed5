import * as z from 'zod/mini';
import { call } from './call';

/** Calls that only the tray app answers. In a browser, offer a text field or a download in their place. */
export const desktopCalls = {
  /** Null when the person cancels. */
  'desktop.pickPath': call(
    z.object({ kind: z.enum(['file', 'folder', 'save']), defaultPath: z.optional(z.string()) }),
  ).returns<string | null>(),
  'desktop.revealPath': call(z.object({ path: z.string() })).returns<void>(),
};
