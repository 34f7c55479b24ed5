/**
 * Whether macOS runs the app from a place that will vanish, and take the engine of the hooks with it: the disk image,
 * or the random mount that Gatekeeper gives a download which has not been moved.
 */
export const isPassingPlace = (program: string): boolean =>
  /^\/Volumes\/Hooktray[^/]*\/|\/AppTranslocation\//.test(program);
