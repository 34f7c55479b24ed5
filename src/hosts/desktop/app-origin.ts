import { app, protocol, session } from 'electron';
import { readPage } from '../pages';

const SCHEME = 'hooktray';
export const ORIGIN = `${SCHEME}://app`;

/** Must run before the app is ready. */
export function declareOrigin(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
  });
}

/** Serves the renderer's files, and keeps the windows from reaching anything else. */
export function serveOrigin(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const page = await readPage(new URL(url).pathname);
    return page
      ? new Response(new Uint8Array(page.body), { headers: page.headers })
      : new Response(null, { status: 404 });
  });
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, permission, grant) =>
    grant(permission === 'clipboard-sanitized-write'),
  );
  // The spell checker would download its dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
}
