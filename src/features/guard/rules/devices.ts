import { byName, Options } from '../../../lib/shell/options';
import type { Run } from '../../../lib/shell/types';

/** By program, the arguments that erase what an app or a phone holds. */
const ERASES = byName({
  adb: /^(?:uninstall(?! -k)|(?:shell|exec-out) (?:.*[;&] ?)?(?:(?:pm|cmd package) (?:clear(?! --cache-only)|uninstall(?! -k))|(?:run-as \S+ )?rm -\w*r\w* (?!\/data\/local\/tmp|cache)|recovery --wipe))/,
  fastboot: /(?:^| )(?:-w|erase|format|flashing (?:un)?lock|oem (?:un)?lock)(?: |$)/,
  devicectl: /^device uninstall /,
  ideviceinstaller: /(?:^| )(?:-U|--uninstall|uninstall) /,
  'ios-deploy': /--uninstall/,
  'gradle gradlew': /(?:^|[ :])uninstall(?:All|\w*Debug|\w*Release)(?: |$)/,
  flutter: /^install .*--uninstall-only/,
});

/** An emulator is there to be wiped, so a command that names one passes. */
export function erasesAppData({ program, args, environment = [] }: Run): boolean {
  const erases = ERASES.get(program);
  if (!erases) return false;
  if (program !== 'adb') return erases.test(args.join(' '));
  const options = new Options(args, '-s -t -H -P -L', true);
  const serial = options.value('-s') ?? environment.findLast((word) => word.startsWith('ANDROID_SERIAL='));
  return !options.has('-e') && !/(?:^|=)emulator-/.test(serial ?? '') && erases.test(options.operands.join(' '));
}
