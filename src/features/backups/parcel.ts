import { createRequire } from 'node:module';
import type * as Parcel from '@parcel/watcher';

/** Linux has an exact watcher. HOOKTRAY_WATCHER names a module to use in place of @parcel/watcher, there too. */
export const usesParcel = (): boolean => process.platform !== 'linux' || Boolean(process.env.HOOKTRAY_WATCHER);

/** Undefined if it cannot be loaded. It is required at run time, since a native module cannot be bundled. */
export function loadParcel(): typeof Parcel | undefined {
  try {
    return createRequire(__filename)(process.env.HOOKTRAY_WATCHER || '@parcel/watcher');
  } catch {
    return undefined;
  }
}
