import * as z from 'zod/mini';
import { call, noInput } from '../../core/api/call';
import { VIEWS } from '../../core/views';
import type { HotkeyAction } from '../../features/alerts/settings';

/** Calls that only the tray app answers. In a browser, offer a text field or a download in their place. */
export const desktopCalls = {
  /** Null when the person cancels. */
  'desktop.pickPath': call(
    z.object({ kind: z.enum(['file', 'folder', 'save']), defaultPath: z.optional(z.string()) }),
  ).returns<string | null>(),
  /** Shows the popup at the height of its content, without focus. Zero hides it. Gives the most its screen allows. */
  'desktop.fitPopup': call(z.object({ height: z.number().check(z.gte(0)) })).returns<number>(),
  'desktop.openWindow': call(
    z.object({ view: z.enum(VIEWS), params: z.optional(z.record(z.string(), z.string())) }),
  ).returns<void>(),
  'desktop.status': call(noInput).returns<{ startsAtLogin: boolean; unusableHotkeys: HotkeyAction[] }>(),
  'desktop.setStartAtLogin': call(z.object({ enabled: z.boolean() })).returns<void>(),
  'desktop.revealPath': call(z.object({ path: z.string() })).returns<void>(),
};

declare module '../../core/api/contract' {
  interface Contracts {
    desktop: typeof desktopCalls;
  }
}
