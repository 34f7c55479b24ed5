import type { Command } from 'commander';

export function registerGuard(_program: Command): void {}
