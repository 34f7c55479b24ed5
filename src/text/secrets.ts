const ASSIGNED_SECRET = /((?:token|secret|password|api_?key)=|Bearer )\S+/gi;

export function maskSecrets(text: string): string {
  return text.replace(ASSIGNED_SECRET, '$1[masked]');
}
