import type { Program } from '../reader';

function decode(encoded: string): string {
  return /^[a-z\d+/]+={0,2}$/i.test(encoded) && encoded.length % 4 === 0 ? atob(encoded).replaceAll('\0', '') : '';
}

export const WINDOWS_SHELLS: Record<string, Program> = {
  'powershell pwsh': (call) => {
    const at = call.args.findIndex((word) => /^-(?:c|com\w*|e|ec|enc\w*)$/i.test(word));
    const rest = call.args.slice(at + 1).filter((word) => at >= 0 || word[0] !== '-');
    const script = /^-e/i.test(call.args[at] ?? '') ? decode(rest[0] ?? '') : rest.join(' ');
    return call.script(script === '' || script === '-' ? (call.run.stdin ?? '') : script, undefined, 'powershell');
  },
  cmd: (call) => {
    const words = call.args.slice(call.args.findIndex((word) => /^\/\/?[ck]$/i.test(word)) + 1);
    const quoted = words.map((word) => (words.length > 1 && word.includes(' ') ? `"${word}"` : word));
    return call.script(quoted.join(' '), undefined, 'cmd');
  },
};
