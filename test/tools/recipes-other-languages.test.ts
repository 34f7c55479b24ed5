import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash } from '../support/claude-client';
import { AWKWARD, withRecipe } from '../support/recipes';
import { createSandbox } from '../support/sandbox';
import { command, PROJECT_FILE, pretty, withHook } from '../support/settings';

test('python-venv activates a real environment in the real client', async () => {
  const { sandbox, session } = withRecipe('python-venv', { folder: '~/my env' });
  const folder = join(sandbox.home, 'my env');
  execFileSync('python3', ['-m', 'venv', '--without-pip', folder], { env: sandbox.env });
  const { results } = await session({ steps: [bash('python -c "import sys; print(sys.prefix)"')], allow: ['Bash'] });
  expect(results[0].content).toBe(folder);
});

/** Real PowerShell runs the recipe. This preamble stands in for the three Windows-only classes. */
const WINDOWS_CLASSES = `
Microsoft.PowerShell.Utility\\Add-Type -IgnoreWarnings -WarningAction Ignore -TypeDefinition '
public class Icons { public static object Information = 1; }
namespace System.Windows.Forms { public class NotifyIcon { public object Icon; public bool Visible; public void Dispose() {}
  public void ShowBalloonTip(int ms, string title, string text, string icon) { if (Visible) System.IO.File.WriteAllText("shown", text); } } }
namespace Voice { public class SpeechSynthesizer { public void Speak(string text) { System.IO.File.WriteAllText("spoken", text); } } }'
function Add-Type { param($AssemblyName) }
$ErrorActionPreference = 'Stop'
`;

test('notify-windows runs in real PowerShell under the real client', async () => {
  const pwsh = execFileSync('which', ['pwsh'], { encoding: 'utf8' }).trim();
  const message = `${AWKWARD} ’;`;
  const { sandbox, program, session } = withRecipe('notify-windows', { finished: message });
  const preamble = sandbox.write('preamble.ps1', WINDOWS_CLASSES);
  program(
    'pwsh',
    `for last; do :; done; last=$(printf %s "$last" | sed "s/System.Drawing.SystemIcons/Icons/; s/System.Speech.Synthesis/Voice/"); POWERSHELL_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 exec "${pwsh}" -NoProfile -Command "$(cat "${preamble}"); $last"`,
  );
  const { hooks } = await session();
  expect(hooks).toMatchObject([{ exit_code: 0, stderr: '' }]);
  expect([sandbox.read('shown'), sandbox.read('spoken')]).toEqual([message, message]);
});

test('the doctor finds a Python script that does not compile, without running it', async () => {
  const sandbox = createSandbox();
  sandbox.write('good.py', 'raise SyntaxError("ran")\n');
  sandbox.write('bad.py', '#!/usr/bin/env python3\nif True\n    pass\n', { mode: 0o755 });
  sandbox.write(
    PROJECT_FILE,
    pretty(
      withHook('Stop', [command('python3 "$CLAUDE_PROJECT_DIR/good.py"'), command('"$CLAUDE_PROJECT_DIR/bad.py"')]),
    ),
  );
  const { stdout } = await sandbox.cli(['doctor', '--json']);
  expect(JSON.parse(stdout)).toMatchObject([
    { rule: 'script-syntax', message: expect.stringMatching(/bad.py.*line 2/) },
  ]);
});
