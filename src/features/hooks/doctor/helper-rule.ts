import { helperOf } from '../../../agents/claude/own-handlers';
import { handlerPath, type PlacedHook } from '../hook-list';
import { type Objection, objection } from './finding';
import { absolutePath, readScript } from './script-files';

/** Hooktray's own handlers do nothing, in silence, when their script is gone. One objection stands for all of them. */
export function missingHelper(ownHooks: PlacedHook[], home: string): Objection[] {
  for (const hook of ownHooks) {
    const helper = absolutePath(helperOf(hook.handler, home));
    if (helper === undefined || readScript(helper).stats?.isFile()) continue;
    const message: [string, string] = [
      `Hooktray's helper ${helper} is missing, so nothing is protected. Start Hooktray or run "hooktray install" to put it back.`,
      `Hooktray 的辅助脚本 ${helper} 不存在，因此没有任何保护。启动 Hooktray 或运行“hooktray install”即可恢复。`,
    ];
    return [objection('helper-missing', 'error', [...handlerPath(hook), 'command'], message)];
  }
  return [];
}
