/** Linux notification daemons read the body as markup. */
export function notificationBody(body: string, platform: NodeJS.Platform): string {
  return platform === 'linux' ? body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : body;
}
