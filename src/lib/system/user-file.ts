import { accessSync, constants, lstatSync, mkdirSync, readFileSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { codeOf, messageOf, Problem } from '../text/problem';
import { replaceFile } from './replace-file';

const MAX_LINKS = 40;

/** The path, then each link's target in turn. A loop is cut off after more links than any system follows. */
export function linkChain(path: string): string[] {
  const chain = [path];
  let link = path;
  while (chain.length <= MAX_LINKS + 1 && lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) {
    link = resolve(realpathSync(dirname(link)), readlinkSync(link));
    chain.push(link);
  }
  return chain;
}

/** The file that a chain of symlinks ends at, whether or not it exists. */
export function followLinks(path: string): string {
  const [, ...targets] = linkChain(path);
  if (targets.length > MAX_LINKS) throw new Problem(`${path} is a loop of symlinks.`, `${path} 是循环的符号链接。`);
  return targets.at(-1) ?? path;
}

/** The exact text of a file that a person also edits, byte order mark included, or null if there is none. */
export function readUserFile(path: string): string | null {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    if (codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
      throw new Problem(`${path} is not UTF-8 text. Save it as UTF-8.`, `${path} 不是 UTF-8 文本。请以 UTF-8 保存。`);
    }
    throw new Problem(`Cannot read ${path}: ${messageOf(error)}`, `无法读取 ${path}：${messageOf(error)}`);
  }
}

function assertWritable(path: string, target: string): void {
  // A rename would replace even a read-only file, so its mode is checked here.
  try {
    accessSync(target, constants.W_OK);
    if (lstatSync(target).mode & 0o222) return;
  } catch {}
  throw new Problem(`${path} is read-only. Make it writable and try again.`, `${path} 是只读文件。请设为可写后重试。`);
}

/**
 * Atomically replaces `expected` with `next`, keeping symlinks, mode and owner. Null stands for "no file".
 * Throws if the file no longer holds `expected`.
 */
export async function writeUserFile(path: string, expected: string | null, next: string | null): Promise<void> {
  if (next === expected) return;
  // Nothing is awaited, so that two writes of this process cannot interleave.
  const target = followLinks(path);
  if (readUserFile(target) !== expected) {
    throw new Problem(
      `${path} changed on disk meanwhile, so nothing was written. Look at it and try again.`,
      `${path} 已在磁盘上被修改，因此未写入任何内容。请查看后重试。`,
    );
  }
  if (expected !== null) assertWritable(path, target);
  try {
    if (next === null) return rmSync(target);
    mkdirSync(dirname(target), { recursive: true });
    replaceFile(target, next, expected === null ? 0o600 : undefined);
  } catch (error) {
    throw new Problem(`Cannot write ${path}: ${messageOf(error)}`, `无法写入 ${path}：${messageOf(error)}`);
  }
}
