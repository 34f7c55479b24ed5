import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { branchOf, findProject } from '../../src/store/projects';
import { createSandbox } from '../support/sandbox';

test('a worktree is a project of its own that shares its repository, and a repository at home is none', () => {
  const { home, project, env, write } = createSandbox();
  const git = (cwd, ...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd,
      env,
      stdio: 'ignore',
    });
  git(home, 'init');
  write('src/a.txt', '');
  expect(findProject(join(project, 'src'), home).root).toBe(join(project, 'src'));

  const tree = join(home, 'second tree');
  git(project, 'init');
  git(project, 'commit', '--allow-empty', '-m', 'first');
  git(project, 'worktree', 'add', '-b', 'feature/x', tree);
  expect(findProject(join(project, 'src'), home)).toEqual({ root: project, repository: project, name: 'project' });
  expect(findProject(tree, home)).toEqual({ root: tree, repository: project, name: 'project › second tree' });
  expect(branchOf(tree)).toBe('feature/x');
});
