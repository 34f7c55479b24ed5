import type { Command } from 'commander';

export function registerProjects(_program: Command): void {}
