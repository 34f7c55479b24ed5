import { release } from 'node:os';
import { version } from '../../../package.json';
import { lastClientVersion } from '../../agents/claude/client-version';
import type { Engine } from '../../core/engine';
import { helperPlace } from '../../core/helper-place';
import { readEnd } from '../../lib/system/read-end';
import { oneLine } from '../../lib/text/excerpt';
import { revealHidden } from '../../lib/text/hidden-characters';
import { messageOf } from '../../lib/text/problem';
import { maskSecrets } from '../../lib/text/secrets';
import { diagnosticsFile } from '../../store/diagnostics';
import { languageOf } from '../alerts';
import { alertsSection } from '../alerts/settings';
import { checksOf } from './checks';
import { ScratchHome } from './scratch-home';
import { CHECK_NAMES, type Check, type SelfTest } from './types';

const MAX_DETAIL_LENGTH = 500;
const MAX_DIAGNOSTICS_BYTES = 4_000;

function reportOf({ store, host }: Engine, checks: Check[], diagnostics: string): string {
  const { node, electron = 'none' } = process.versions;
  const failures = checks.filter(({ result }) => result === 'failed').length;
  return [
    `Hooktray ${version} self-test (${host})`,
    `${process.platform} ${release()} ${process.arch}, Node ${node}, Electron ${electron}`,
    `Claude Code ${lastClientVersion(store.locations.claude) ?? 'not seen'}, ${helperPlace(store.locations).shell} handler`,
    '',
    ...checks.map(
      ({ name, result, detail, ms }) => `${result.padEnd(7)}  ${CHECK_NAMES.en[name]} (${ms} ms): ${detail}`,
    ),
    '',
    failures > 0 ? `${failures} of ${checks.length} checks failed.` : 'No check failed.',
    ...(diagnostics ? ['', "The test engine's errors:", diagnostics] : []),
  ].join('\n');
}

export async function runSelfTest(engine: Engine): Promise<SelfTest> {
  const { config, locations } = engine.store;
  const scratch = new ScratchHome();
  const forSharing = (text: string): string =>
    maskSecrets(text).replaceAll(scratch.root, '<temporary>').replaceAll(locations.home, '~');
  try {
    // The person's own voice, but none of the settings that would keep the test quiet.
    const { voice, rate } = config.read(alertsSection);
    await scratch.prepare({
      appearance: { language: languageOf(engine) },
      alerts: { voice, rate, holdBackInFront: false },
    });
    const checks: Check[] = [];
    for (const [name, run] of Object.entries(checksOf(engine, scratch))) {
      const started = Date.now();
      const { result, detail } = await run().catch((error) => ({
        result: 'failed' as const,
        detail: messageOf(error),
      }));
      const shown = revealHidden(oneLine(forSharing(detail), MAX_DETAIL_LENGTH));
      checks.push({ name: name as Check['name'], result, detail: shown, ms: Date.now() - started });
    }
    const diagnostics = readEnd(diagnosticsFile(scratch.locations.data), MAX_DIAGNOSTICS_BYTES)?.toString() ?? '';
    return { checks, report: reportOf(engine, checks, forSharing(diagnostics).trim()) };
  } finally {
    await scratch.remove();
  }
}
