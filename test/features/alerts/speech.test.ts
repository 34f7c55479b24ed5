import fc from 'fast-check';
import { expect, test } from 'vitest';
import { alertsSection } from '../../../src/features/alerts/settings';
import { utteranceFor } from '../../../src/features/alerts/speech/phrases';
import { SpeechQueue } from '../../../src/features/alerts/speech/queue';
import { systemSpeaker } from '../../../src/features/alerts/speech/system-speaker';
import { fakePrograms } from '../../support/fake-programs';
import { createSandbox } from '../../support/sandbox';

const { defaults } = alertsSection;
const about = (project, kind = 'permission', id = 1) => ({ id, kind, project, durationMs: 185_000 });
const CHINESE = { text: '商店 已完成', language: 'zh', voice: '', rate: 2 };

test('phrases are filled in, said once each, and summed up when there are many', () => {
  const own = { ...defaults, finished: { ...defaults.finished, phrase: { en: '{project} took {duration}', zh: '' } } };
  expect(utteranceFor([about('$&', 'finished')], own, 'en').text).toBe('$& took 3 minutes');
  expect(utteranceFor([about('a'), about('a'), about('b', 'failed')], defaults, 'en').text).toBe(
    'a needs your permission. b stopped with an error',
  );
  expect(
    utteranceFor(
      [...'abcd'].map((name) => about(name)),
      defaults,
      'zh',
    ).text,
  ).toBe('4 个项目有 4 条新消息，其中 4 条在等你回答');
  expect(utteranceFor([about('商店')], defaults, 'en').language).toBe('zh');
});

test('no project name reaches a speech engine as an option, a command or markup', () => {
  const name = fc
    .array(fc.oneof(fc.constantFrom('-', '[[', ']]', '<', '\n', ' ', '\0'), fc.string()))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(name, (project) => {
      expect(utteranceFor([about(project)], defaults, 'en').text).toMatch(
        /^(?!-)[^[\]<>\p{C}]*needs your permission$/u,
      );
    }),
  );
});

test('what arrives during speech is said together afterwards, unless it was withdrawn', async () => {
  const said = [];
  const queue = new SpeechQueue(async (batch) => {
    if (said.push(batch.map(({ id }) => id)) > 1) return;
    for (const id of [2, 3, 4]) queue.add(about('a', 'permission', id));
    queue.withdraw(3);
  });
  queue.add(about('a'));
  await expect.poll(() => said).toEqual([[1], [2, 4]]);
});

test('Linux falls back to speech-dispatcher', async () => {
  const calls = fakePrograms(createSandbox(), { 'spd-say': '' });
  await (await systemSpeaker('linux')).speak(CHINESE);
  expect(calls()[0].args).toEqual(['--wait', '-l', 'zh', '-r', '100', '--', '商店 已完成']);
});

test('macOS picks a mainland voice for Chinese', async () => {
  const calls = fakePrograms(createSandbox(), {
    say: 'Bad News  en_US  # Hi\nMeijia   zh_TW  # 你好\nEddy (Chinese (China mainland)) zh_CN    # 你好',
  });
  await (await systemSpeaker('darwin')).speak(CHINESE);
  expect(calls().at(-1).args).toEqual(['-v', 'Eddy (Chinese (China mainland))', '商店 已完成', '-r', '350']);
});

test("Windows gets the text as UTF-8 input, and the voice's name as a string", async () => {
  const calls = fakePrograms(createSandbox(), { powershell: '' });
  await (await systemSpeaker('win32')).speak({ ...CHINESE, voice: "O'Neil & co" });
  const [{ args, input }] = calls();
  expect(input).toBe('商店 已完成');
  expect(args.at(-1)).toContain("SelectVoice('O''Neil & co')");
  expect(args.at(-1)).toContain('[Text.Encoding]::UTF8)).ReadToEnd()');
});

test.each(['linux', 'darwin', 'win32'])(
  'a missing engine on %s is an error to handle, not a crash',
  async (platform) => {
    fakePrograms(createSandbox(), {});
    await expect((await systemSpeaker(platform)).speak({ ...CHINESE, language: 'en' })).rejects.toThrow(/ENOENT|EPIPE/);
  },
);
