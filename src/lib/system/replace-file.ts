import writeFileAtomic from 'write-file-atomic';

/** Writes beside the file and renames, so that a reader never sees half of it. Without `mode`, it keeps its own. */
export function replaceFile(path: string, text: string, mode?: number): void {
  writeFileAtomic.sync(path, text, { mode });
}
