import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diagnose, skipReasons } from '../../src/features/hooks/doctor';
import { isFailure } from '../../src/features/hooks/doctor/finding';
import { fixAll } from '../../src/features/hooks/doctor/fixes';
import { addHook, removeHook } from '../../src/features/hooks/hook-edits';
import { hooksInText } from '../../src/features/hooks/hook-list';
import { command } from '../support/settings';

const folder = process.env.SETTINGS_CORPUS;
const LOOSE = { scope: 'loose', hasPlainSh: true };

/** Other people's files are only read: none is copied or written, and none of their commands runs. */
test('the doctor and the editor on a folder of settings files', ({ skip }) => {
  if (!folder) {
    console.log('doctor on a corpus: NOT RUN. Set SETTINGS_CORPUS to a folder of settings files.');
    skip();
  }
  const names = readdirSync(folder).filter((name) => name.endsWith('.json'));
  expect(names).not.toEqual([]);
  for (const name of names) {
    const text = readFileSync(join(folder, name), 'utf8');
    const failures = (source) => diagnose(source, LOOSE).findings.filter(isFailure);
    const fixed = fixAll(text, LOOSE).text;
    const kinds = new Set(failures(text).map(({ severity, rule }) => `${severity} ${rule}`));
    console.log(
      `${name}: ${failures(text).length} failures, ${failures(fixed).length} after fixes ${[...kinds].join(', ')}`,
    );
    expect(hooksInText(fixed).length).toBeGreaterThanOrEqual(hooksInText(text).length);
    if (skipReasons(text).length > 0 || hooksInText(text).length === 0) continue;
    expect(skipReasons(fixed)).toEqual([]);
    const added = addHook(text, { event: hooksInText(text)[0].event, handler: command('added') });
    expect(
      removeHook(
        added,
        hooksInText(added).find(({ handler }) => handler.command === 'added'),
      ),
    ).toBe(text);
  }
});
