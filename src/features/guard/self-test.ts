import { readCommand } from '../../lib/shell/read-command';
import { Problem } from '../../lib/text/problem';
import { matchesOwnRule } from './own-commands';
import { type CompiledRule, compileRule } from './policy';
import type { OwnRule } from './settings';

const HOME = '/home/dev';

/** A command that the pattern describes: each wildcard and each choice is filled in. */
function exampleOf(pattern: string): string {
  const filled = pattern
    .replace(/\$\{HOME\}/g, '$HOME')
    .replace(/\\.|\[([!^])?([^\]/])[^\]/]*\]|[*?]+/g, (found, not?: string, first?: string) => {
      if (found[0] === '\\') return found;
      return first === undefined ? found.replace(/\*+|\?/g, 'x') : not ? '%' : first;
    });
  const choose = (text: string): string => {
    const chosen = text.replace(/(?<!\\)\{([^{},]*?)(?:,|\.\.)[^{}]*\}/g, '$1');
    return chosen === text ? text : choose(chosen);
  };
  return choose(filled);
}

/** Compiles a rule that is about to be saved, and refuses one that would not even stop its own text. */
export function compileNewRule(rule: OwnRule): CompiledRule {
  const compiled = compileRule(rule);
  const { command, paths } = compiled;
  const matchesItself = command
    ? readCommand(exampleOf(rule.pattern), { cwd: `${HOME}/project`, home: HOME }).runs.some((run) =>
        matchesOwnRule(command, run, HOME),
      )
    : !paths.some(({ path }) => /^(?:\$\{?[A-Z_]+\}?|%\w+%)(?:\/|$)/.test(path));
  if (matchesItself) return compiled;
  throw new Problem(
    'This rule would never match, not even its own text. Write the words as the program gets them, with no variables or comments.',
    '这条规则永远不会匹配，连它自己的文本也不会。请按程序实际收到的参数填写，不要包含变量或注释。',
  );
}
