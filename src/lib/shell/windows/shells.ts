import type { Program } from '../reader';

function decode(encoded: string): string {
  return /^[a-z\d+/]+={0,2}$/i.test(encoded) && encoded.length % 4 === 0 ? atob(encoded).replaceAll('\0', '') : '';
}

export const WINDOWS_SHELLS: Record<string, Program> = {
  'powershell pwsh': (invocation) => {
    const at = invocation.args.findIndex((word) => /^-(?:c|com\w*|e|ec|enc\w*)$/i.test(word));
    const rest = invocation.args.slice(at + 1).filter((word) => at >= 0 || word[0] !== '-');
    const script = /^-e/i.test(invocation.args[at] ?? '') ? decode(rest[0] ?? '') : rest.join(' ');
    return invocation.script(
      script === '' || script === '-' ? (invocation.run.stdin ?? '') : script,
      undefined,
      'powershell',
    );
  },
  cmd: (invocation) => {
    const words = invocation.args.slice(invocation.args.findIndex((word) => /^\/\/?[ck]$/i.test(word)) + 1);
    const quoted = words.map((word) => (words.length > 1 && word.includes(' ') ? `"${word}"` : word));
    return invocation.script(quoted.join(' '), undefined, 'cmd');
  },
};
