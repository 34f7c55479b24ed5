import fc from 'fast-check';
import { expect, test } from 'vitest';
import { handlerFor } from '../../../src/agents/claude/own-handlers';
import { skipReasons } from '../../../src/features/hooks/doctor';
import {
  addHook,
  changeHook,
  removeHook,
  shiftHook,
  switchHookOff,
  switchHookOn,
} from '../../../src/features/hooks/hook-edits';
import { hooksIn } from '../../../src/features/hooks/hook-list';
import { command, group, pretty, withHook } from '../../support/settings';

const event = fc.constantFrom('PreToolUse', 'Stop', 'FutureEvent');
const matcher = fc.constantFrom(undefined, 'Bash', 'Edit|Write');
const HEAD = '\uFEFF{"z" :  1.50,\t"名": ["\\u0041"],\r\n';
const TAIL = ',\r\n  "last":{ }  }';

const file = fc
  .tuple(
    fc.array(fc.tuple(event, matcher, fc.integer({ min: 1, max: 3 })), { maxLength: 6 }),
    fc.constantFrom('  ', '\t'),
  )
  .map(([groups, indent]) => {
    const hooks = {};
    for (const [id, [name, text, size]] of groups.entries()) {
      hooks[name] ??= [];
      hooks[name].push(
        group(
          Array.from({ length: size }, (_, n) => command(`run ${id} ${n}`, { note: 'kept' })),
          text,
        ),
      );
    }
    return HEAD + JSON.stringify({ hooks }, null, indent).slice(2, -2).replaceAll('\n', '\r\n') + TAIL;
  });
const listed = (text) => hooksIn(JSON.parse(text.slice(1)));
const brief = (hooks) => hooks.map(({ event, matcher, handler }) => JSON.stringify([event, matcher, handler])).sort();

test('any sequence of edits gives the intended hooks, in a file that loads, and leaves the rest alone', () => {
  const step = fc.record({
    op: fc.constantFrom('add', 'remove', 'change', 'retarget', 'up', 'down'),
    pick: fc.nat(),
    event,
    matcher,
  });
  fc.assert(
    fc.property(file, fc.array(step, { maxLength: 10 }), (start, steps) => {
      let text = start;
      for (const [id, { op, pick, ...target }] of steps.entries()) {
        const hooks = listed(text);
        const hook = hooks[pick % hooks.length];
        const others = hooks.filter((other) => other !== hook);
        let intended = hooks;
        if (op === 'add' || !hook) {
          intended = [...hooks, { ...target, handler: command(`new ${id}`) }];
          text = addHook(text, intended.at(-1));
        } else if (op === 'remove') [intended, text] = [others, removeHook(text, hook)];
        else if (op === 'up' || op === 'down') text = shiftHook(text, hook, op === 'up' ? -1 : 1);
        else {
          intended = [
            ...others,
            { ...hook, ...(op === 'retarget' && target), handler: { ...hook.handler, timeout: id + 1 } },
          ];
          text = changeHook(text, hook, intended.at(-1));
        }
        expect(brief(listed(text))).toEqual(brief(intended));
      }
      expect([text.startsWith(HEAD), text.endsWith(TAIL), /(?<!\r)\n/.test(text)]).toEqual([true, true, false]);
      expect(skipReasons(text)).toEqual([]);
    }),
    { numRuns: 200 },
  );
});

test('a shift takes a hook past its neighbour, and moves nothing else', () => {
  fc.assert(
    fc.property(file, fc.nat(), fc.constantFrom(-1, 1), (text, pick, step) => {
      const hooks = listed(text);
      const index = pick % hooks.length;
      fc.pre(hooks[index + step] !== undefined && hooks[index + step].event === hooks[index].event);
      const names = (list) => list.map(({ handler, matcher }) => `${handler.command} ${matcher}`);
      const [before, after] = [names(hooks), names(listed(shiftHook(text, hooks[index], step)))];
      const others = (list) => list.filter((name) => name !== before[index]);
      expect([Math.sign(after.indexOf(before[index]) - index), others(after)]).toEqual([step, others(before)]);
    }),
    { numRuns: 300 },
  );
});

test('switching hooks off, and on again in any order, gives the same bytes', () => {
  fc.assert(
    fc.property(file, fc.array(fc.tuple(fc.boolean(), fc.nat()), { maxLength: 12 }), (start, steps) => {
      let text = start;
      const off = [];
      const switchOn = (pick) => {
        text = switchHookOn(text, off.splice(pick % off.length, 1)[0]);
      };
      for (const [isOn, pick] of steps) {
        const hooks = listed(text);
        if (isOn && off.length > 1) switchOn(pick);
        else if (hooks.length > 0) {
          const result = switchHookOff(text, hooks[pick % hooks.length], off);
          text = result.text;
          off.unshift(result.parked);
        }
      }
      for (const [, pick] of steps) if (off.length > 0) switchOn(pick);
      expect(text).toBe(start);
    }),
    { numRuns: 300 },
  );
});

test('one of two identical hooks comes back beside the other', () => {
  const text = pretty({ hooks: { Stop: [group(command('a')), group(command('b')), group(command('a'))] } });
  for (const hook of hooksIn(JSON.parse(text))) {
    const off = switchHookOff(text, hook, []);
    expect(switchHookOn(off.text, off.parked)).toBe(text);
  }
});

test("a shift goes past Hooktray's own handler to the next listed hook", () => {
  const own = handlerFor({ shell: 'bash', folder: '.hooktray', underHome: true }, 'Stop');
  const text = pretty({ hooks: { Stop: [group(command('a')), group(own), group(command('b'))] } });
  const moved = shiftHook(text, hooksIn(JSON.parse(text))[2], -1);
  expect(hooksIn(JSON.parse(moved)).map(({ handler }) => handler)).toEqual([command('b'), command('a'), own]);
});

test('a change touches only its field, and no change gives the same text', () => {
  const text = '{"hooks":{"Stop":[{"id":1,"hooks":[{ "command" : "\\u0061", "x":1.0, "type":"command" }]}]}}';
  const [hook] = hooksIn(JSON.parse(text));
  expect(changeHook(text, hook, hook)).toBe(text);
  expect(changeHook(text, hook, { ...hook, handler: { ...hook.handler, command: 'b' } })).toBe(
    text.replace('\\u0061', 'b'),
  );
});

test('an edit finds its hook after an outside change, or says that it is gone', () => {
  const [hook] = hooksIn(withHook('Stop', command('mine')));
  const shifted = pretty({ hooks: { Stop: [group(command('theirs')), group(command('mine'))] } });
  expect(removeHook(shifted, hook)).toBe(pretty(withHook('Stop', command('theirs'))));
  expect(() => removeHook(pretty(withHook('Stop', command('other'))), hook)).toThrow('changed or removed outside');
});
