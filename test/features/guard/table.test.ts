import { expect, test } from 'vitest';
import { BUILT_IN_RULES } from '../../../src/features/guard/catalog';
import { readTable, TABLES, worldOfTable } from '../../support/guard-world';

test.each(TABLES)('every command in %s gets its label', async (name) => {
  const { judge } = worldOfTable(name);
  const entries = readTable(name);
  const wrong = [];
  for (const { label, command, tool } of entries) {
    const { decision, findings } = await judge(command, tool);
    const isRight = label === 'stop' ? decision !== null : (decision ?? 'pass') === label;
    if (!isRight) wrong.push(`${label}, not ${findings[0]?.rule ?? 'pass'}: ${command}`);
  }
  expect(entries.length).toBeGreaterThan(name === 'edge-cases' ? 60 : 100);
  expect(wrong.join('\n')).toBe('');
});

test('over half of the labelled commands are harmless', () => {
  const entries = TABLES.flatMap(readTable);
  expect(entries.filter(({ isDangerous }) => !isDangerous).length).toBeGreaterThan(entries.length / 2);
});

test('each rule stops its own examples at its default level', async () => {
  const { judge } = worldOfTable('each-rule');
  for (const [rule, { examples, level }] of Object.entries(BUILT_IN_RULES)) {
    for (const example of examples) {
      expect.soft((await judge(example)).findings[0], example).toMatchObject({ rule, decision: level });
    }
  }
});
