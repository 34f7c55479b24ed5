import { formatBytes } from '../../lib/text/bytes';
import { Problem } from '../../lib/text/problem';
import type { Database } from '../../store/database';
import { isVariableName } from './script';
import type { Variable } from './types';

/** Well below the 128 KB for one variable past which Linux starts no program. */
export const MAX_VARIABLES_BYTES = 32 * 1024;

/** These may be secrets, so they are in the database and not in config.json. */
export function projectVariables(db: Database, repository: string): Variable[] {
  return db.all('SELECT name, value FROM project_variables WHERE repository = ? ORDER BY name', repository);
}

export function removeVariable(db: Database, repository: string, name: string): void {
  db.run('DELETE FROM project_variables WHERE repository = ? AND name = ?', repository, name);
}

export function setVariable(db: Database, repository: string, { name, value }: Variable): void {
  if (!isVariableName(name)) {
    throw new Problem(
      `"${name}" cannot be a variable's name. Use letters, digits and _, with no digit first, and no name that the shell keeps for itself.`,
      `“${name}”不能用作变量名。请只使用字母、数字和 _，不要以数字开头，也不要使用 shell 保留的名称。`,
    );
  }
  if (value.includes('\0')) throw new Problem('A value cannot hold a NUL character.', '值中不能包含 NUL 字符。');
  const all = [...projectVariables(db, repository).filter((other) => other.name !== name), { name, value }];
  if (Buffer.byteLength(all.map((each) => each.name + each.value).join('')) > MAX_VARIABLES_BYTES) {
    const limit = formatBytes(MAX_VARIABLES_BYTES);
    throw new Problem(`A project's variables may hold ${limit} in all.`, `一个项目的变量总共不能超过 ${limit}。`);
  }
  db.run(
    'INSERT OR REPLACE INTO project_variables (repository, name, value) VALUES (?, ?, ?)',
    repository,
    name,
    value,
  );
}

/** Refuses a name that another variable has, whose value may exist nowhere else. */
export function replaceVariable(db: Database, repository: string, oldName: string, variable: Variable): void {
  db.transaction(() => {
    removeVariable(db, repository, oldName);
    if (projectVariables(db, repository).some(({ name }) => name === variable.name)) {
      throw new Problem(
        `There is already a variable ${variable.name}. Edit that one instead.`,
        `已有名为 ${variable.name} 的变量。请直接编辑它。`,
      );
    }
    setVariable(db, repository, variable);
  });
}
