/** The Desktop Entry specification escapes an argument twice: once for the command line, once as a string value. */
function execArgument(argument: string): string {
  const quoted = `"${argument.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
}

export function autostartEntry(command: string[]): string {
  return `[Desktop Entry]\nType=Application\nName=Hooktray\nExec=${command.map(execArgument).join(' ')}\nTerminal=false\n`;
}
