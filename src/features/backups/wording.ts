import { type Localized, localized } from '../../lib/text/localized';
import type { Doubt, Obstacle, PlanItem } from './types';

export const DOUBTS: Record<Doubt, Localized> = {
  running: localized('the call is still running', '该调用仍在运行'),
  overlap: localized('another call was running at the same time', '同时还有另一个调用在运行'),
  long: localized('it changed during a long command that does not name it', '它在一条未指名它的耗时命令期间被更改'),
  mcp: localized('it changed while an MCP tool ran', '它在 MCP 工具运行期间被更改'),
  background: localized('it changed while a background command ran', '它在后台命令运行期间被更改'),
  unfinished: localized('the call never reported its end', '该调用从未报告结束'),
  early: localized('it changed just before the call began', '它在调用开始前一刻被更改'),
  timing: localized('it may have changed just before or after the call', '它可能是在调用之前或之后不久被更改的'),
  resolution: localized(
    'it settles a git conflict, whose markers an undo would bring back',
    '它解决了一个 git 冲突，撤销会带回冲突标记',
  ),
  'moved-in': localized('it was moved here from a place that is not backed up', '它是从未备份的位置移来的'),
};

export const OBSTACLES: Record<Obstacle, Localized> = {
  unsaved: localized('the earlier version is not saved', '较早的版本未保存'),
  damaged: localized('the saved version is damaged', '保存的版本已损坏'),
  'cannot-save': localized(
    'what is there now cannot be saved first: it is too large, unreadable or excluded',
    '无法先保存现有内容：它过大、不可读或已被排除',
  ),
  symlink: localized('a folder on its path has become a symlink or a file', '其路径上的某个文件夹已变成符号链接或文件'),
  'in-use': localized(
    'the database is in use; close the program that has it open',
    '数据库正在使用中，请先关闭相关程序',
  ),
  'not-empty': localized('a folder with other files is in its place', '其位置上是一个含有其他文件的文件夹'),
};

export const EFFECTS: Record<PlanItem['effect'], Localized> = {
  restore: localized('restore', '恢复'),
  merge: localized('merge', '合并'),
  recreate: localized('bring back', '找回'),
  remove: localized('remove', '移除'),
};

export const HEAD_MOVED = localized(
  "git's HEAD has moved since these changes, so the saved versions may not fit what is checked out now.",
  '这些更改之后 git 的 HEAD 已移动，保存的版本可能与当前检出的内容不符。',
);
