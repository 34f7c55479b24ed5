import { globalShortcut } from 'electron';
import type { AlertPreferences, HotkeyAction } from '../../features/alerts/settings';

/** The global hotkeys. They are held only while the popup is up, so other apps have the keys the rest of the time. */
export class Hotkeys {
  /** Those that are malformed or taken by another app. */
  unusable: HotkeyAction[] = [];
  private bindings: [HotkeyAction, string][] = [];
  private isActive = false;

  constructor(private readonly onPress: (action: HotkeyAction) => void) {}

  /** True if anything changed. */
  configure(hotkeys: AlertPreferences['hotkeys']): boolean {
    const bindings = Object.entries(hotkeys).filter(([, keys]) => keys !== '') as [HotkeyAction, string][];
    if (JSON.stringify(bindings) === JSON.stringify(this.bindings)) return false;
    this.bindings = bindings;
    // Taken for an instant in any case, to find out whether they can be.
    this.register();
    if (!this.isActive) globalShortcut.unregisterAll();
    return true;
  }

  setActive(isActive: boolean): void {
    this.isActive = isActive;
    if (isActive) this.register();
    else globalShortcut.unregisterAll();
  }

  private register(): void {
    globalShortcut.unregisterAll();
    const take = (action: HotkeyAction, keys: string): boolean => {
      try {
        return globalShortcut.register(keys, () => this.onPress(action));
      } catch {
        return false;
      }
    };
    this.unusable = this.bindings.filter(([action, keys]) => !take(action, keys)).map(([action]) => action);
  }
}
