import type { Command } from 'commander';

export function registerBackups(_program: Command): void {}
