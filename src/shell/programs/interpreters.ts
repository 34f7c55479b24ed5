import { DOWNLOAD } from '../marks';
import { Options } from '../options';
import type { Call, Program } from '../reader';
import { type Language, readCode } from './code';
import { scriptText } from './wrappers';

function interpret(call: Call, language: Language, inline: readonly string[], file: string | undefined): void {
  call.mayChangeAnything();
  const code = inline.length > 0 ? inline.join('\n') : scriptText(call, file);
  if (code?.trimStart().startsWith(DOWNLOAD)) call.spawn([DOWNLOAD]);
  else if (code !== undefined) readCode(call, code, language);
}

export const INTERPRETERS: Record<string, Program> = {
  'python py pypy': (call) => {
    const moduleAt = call.args.indexOf('-m');
    const options = call.options('-c -W -X', true);
    if (!options.has('-m')) return interpret(call, 'python', options.values('-c'), options.operands[0]);
    call.mayChangeAnything();
    return call.spawn(call.args.slice(moduleAt + 1));
  },
  'node nodejs bun tsx ts-node deno': (call) => {
    const args = call.args.map((word, index) => (word === '-pe' || (index === 0 && word === 'eval') ? '-e' : word));
    const options = new Options(args, '-e --eval -p --print -r --require --import', true);
    interpret(call, 'javascript', options.values('-e --eval -p --print'), options.operands[0]);
  },
  'ruby perl php': (call) => {
    // The suffix of -i is attached, as in -pi.bak.
    const args = call.args.map((word) => word.replace(/^(-[\dpnlaw]*i).+/, '$1'));
    const inline = call.run.program === 'php' ? '-r' : '-e -E';
    const options = new Options(args, `${inline} -r -I -M`, true);
    if (options.has('-i')) call.touch('write', options.operands);
    else if (options.has('-n -p')) call.touch('read', options.operands);
    interpret(call, 'ruby', options.values(inline), options.operands[0]);
  },
};
