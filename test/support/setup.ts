import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

// Code that falls back to the default locations must never find the real ones.
const home = mkdtempSync(join(tmpdir(), 'hooktray-home-'));
Object.assign(process.env, {
  HOME: home,
  USERPROFILE: home,
  CLAUDE_CONFIG_DIR: join(home, '.claude'),
  HOOKTRAY_HOME: join(home, '.hooktray'),
});
afterAll(() => rmSync(home, { recursive: true, force: true }));

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20270102) });
