import { byName } from '../options';

/** What the functions of the common libraries do, and how code spells the folders that it starts from. */

export type Action =
  | ('deleteTree' | 'delete' | 'rm' | 'write' | 'read' | 'open' | 'copy' | 'move' | 'chmod' | 'chdir')
  | ('shell' | 'sql' | 'drop');

/** A name with a dot counts only on that module, since lists and maps have a `remove` and a `delete` too. */
export const ACTIONS = byName<Action>({
  'rmtree rm_rf rm_r remove_dir remove_entry remove_entry_secure remove_tree removeSync emptyDirSync emptyDir rimrafSync rimraf rimraf.sync fs-extra.remove deleteDirectory':
    'deleteTree',
  'os.remove unlink unlinkSync File.delete rm_f': 'delete',
  'rm rmSync rmdir rmdirSync Deno.remove': 'rm',
  'writeFile writeFileSync appendFile appendFileSync truncateSync os.truncate createWriteStream write_text write_bytes File.write IO.write Bun.write file_put_contents writeTextFile writeTextFileSync writeJsonSync outputFileSync set_key unset_key':
    'write',
  'readFile readFileSync createReadStream read_text read_bytes read readlines File.foreach fileinput.input read_csv dotenv_values file_get_contents readTextFile readTextFileSync Bun.file':
    'read',
  'open openSync fopen': 'open',
  'execute executescript exec query raw executeRaw executeRawUnsafe queryRawUnsafe exec_driver_sql statement': 'sql',
  'flushall flushdb flushAll flushDb drop_all drop_database drop_collection drop_table dropDatabase dropCollection dropTable dropSchema delete_table delete_bucket delete_stack delete_cluster delete_db_instance delete_db_cluster terminate_instances':
    'drop',
  'shutil.copy copy2 copyfile copyFile copyFileSync cpSync FileUtils.cp': 'copy',
  'shutil.move os.rename os.replace rename renameSync File.rename FileUtils.mv': 'move',
  'chmod chmodSync': 'chmod',
  chdir: 'chdir',
  'system popen execvp shell_exec passthru getoutput execSync spawnSync execFileSync execaCommand subprocess.run subprocess.call check_call check_output Popen child_process.exec child_process.spawn child_process.execFile':
    'shell',
});

/** Python's Path has these as methods. */
export const PATH_METHODS = /^(?:unlink|rmdir|open|rename|chmod|(?:read|write)_(?:text|bytes))$/;

/** An ORM's ways to empty a whole table. `§0` is a string. */
export const EMPTIES_TABLE =
  /\.objects\.all\(\)\.delete\(\)|\b[A-Z]\w{0,80}(?:\.all)?(?:\.(?:delete|destroy)_all\b|::truncate\(\))|\.delete(?:Many|_many)\((?:\{ ?\})?\)|\(§\d+\)(?:->|\.)(?:truncate|drop)\(\)|\.query\(\w{1,80}\)\.delete\(\)/;
export const RUNS_DOWNLOAD = /\b(?:exec|eval)\((?:await |\(|[\w.]{1,40}\.){0,4}(?:urlopen|get|fetch)\(§/;

export const HOME = /^(?:.*\.(?:home|homedir)(?:\(\))?|homedir\(\)|process\.env\.(?:HOME|USERPROFILE)|\$ENV\{HOME\})$/;
export const CWD = /^(?:.*\.(?:getcwd|cwd|pwd)(?:\(\))?|__dirname)$/;
export const TEMP = /mkdtemp|mktmpdir|TemporaryDirectory/;
