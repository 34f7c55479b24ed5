/**
 * A hook that times out lets the tool run, so each party gives up before the one that waits for it: the engine
 * first, then the helper (which then tries a new engine), then the client.
 */
export const ENGINE_DEADLINE_SECONDS = 55;
export const HELPER_WAIT_SECONDS = 60;
export const CLIENT_TIMEOUT_SECONDS = 130;
export const PERMISSION_TIMEOUT_SECONDS = 86_400;
/** The client's exit waits for this hook. */
export const SESSION_END_TIMEOUT_SECONDS = 10;
