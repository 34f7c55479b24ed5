import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeSettings } from '../../../src/features/hooks/settings-merge';
import { jsonTree, nodeAt, positionsIn } from '../../../src/lib/text/json-document';
import { applyJsonEdits } from '../../../src/lib/text/json-edit';
import { editsBetween } from '../../../src/lib/text/json-merge';
import { valueAt } from '../../../src/lib/text/json-value';

const key = fc.constantFrom('a', 'b', 'hooks', '钩子', 'a"b', '__proto__', 'constructor', '7', '');
const { value, object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(fc.integer(), fc.boolean(), fc.constant(null), fc.string({ unit: 'binary', maxLength: 5 })),
    fc.array(tie('value'), { maxLength: 4 }),
    tie('object'),
  ),
  object: fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
}));
const style = fc.record({
  indent: fc.constantFrom('', '  ', '    ', '\t'),
  eol: fc.constantFrom('\n', '\r\n'),
  bom: fc.constantFrom('', '\uFEFF'),
  tail: fc.constantFrom('', '\n', ' \n\n'),
});
const write = (data, { indent, eol, bom, tail }) =>
  bom + (JSON.stringify(data, null, indent) + tail).replaceAll('\n', eol);
const read = (text) => JSON.parse(text.replace('\uFEFF', ''));
const choice = fc.record({
  op: fc.constantFrom('set', 'add', 'remove', 'rename'),
  pick: fc.nat(),
  slot: fc.nat(),
  key,
  value,
});

const containers = (data, path = []) =>
  typeof data === 'object' && data !== null
    ? [
        path,
        ...Object.entries(data).flatMap(([name, child]) =>
          containers(child, [...path, Array.isArray(data) ? Number(name) : name]),
        ),
      ]
    : [];

/** A legal edit of `data`, and the value that it should give, worked out without the editor. */
function plan(data, { op, pick, slot, key: name, value: fresh }) {
  const all = containers(data);
  const at = all[pick % all.length];
  const container = valueAt(data, at);
  const isArray = Array.isArray(container);
  const entries = Object.entries(container);
  const index = slot % (entries.length || 1);
  const step = isArray ? index : entries[index]?.[0];
  let edit = {};
  if (op === 'add' || entries.length === 0) {
    const place = isArray ? slot % (entries.length + 1) : entries.length;
    edit = { op: isArray ? 'insert' : 'set', path: [...at, isArray ? place : name], value: fresh };
    entries.splice(place, 0, [name, fresh]);
  } else if (op === 'remove') {
    edit = { op, path: [...at, step] };
    entries.splice(index, 1);
  } else if (op === 'rename' && !isArray && !Object.hasOwn(container, name) && name !== '7' && step !== '7') {
    edit = { op, path: [...at, step], key: name };
    entries[index][0] = name;
  } else {
    edit = { op: 'set', path: [...at, step], value: fresh };
    entries[index][1] = fresh;
  }
  const rebuild = (node, depth) => {
    const own =
      depth === at.length
        ? entries
        : Object.entries(node).map(([k, child]) => [k, k === String(at[depth]) ? rebuild(child, depth + 1) : child]);
    return Array.isArray(node) ? own.map(([, child]) => child) : Object.fromEntries(own);
  };
  return { edit, next: rebuild(data, 0) };
}

const sorted = (data) =>
  JSON.stringify(data, (_, v) =>
    v && typeof v === 'object' && !Array.isArray(v)
      ? Object.entries(v)
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .map((pair) => ['{', ...pair])
      : v,
  );

test('any sequence of edits gives the intended value, one by one or together', () => {
  fc.assert(
    fc.property(object, style, fc.array(choice, { maxLength: 8 }), (start, look, choices) => {
      let [data, text] = [start, write(start, look)];
      const edits = [];
      for (const chosen of choices) {
        const { edit, next } = plan(data, chosen);
        edits.push(edit);
        [data, text] = [next, applyJsonEdits(text, [edit], 'f')];
      }
      expect(sorted(read(text))).toBe(sorted(data));
      expect(applyJsonEdits(write(start, look), edits, 'f')).toBe(text);
    }),
    { numRuns: 600 },
  );
});

test('an edit leaves every byte alone outside its container, and every sibling inside it', () => {
  fc.assert(
    fc.property(object, style, choice, (data, look, chosen) => {
      const before = write(data, look).replace(/(\d)(,?\r?\n)/g, '$1.0 $2');
      const { edit } = plan(data, chosen);
      const after = applyJsonEdits(before, [edit], 'f');
      const { offset, length, children, type } = nodeAt(jsonTree(before).root, edit.path.slice(0, -1));
      expect(after.startsWith(before.slice(0, offset + 1))).toBe(true);
      expect(after.endsWith(before.slice(offset + length - 1))).toBe(true);
      let from = offset;
      for (const [index, child] of children.entries()) {
        if (edit.op !== 'insert' && (type === 'array' ? index : child.children[0].value) === edit.path.at(-1)) continue;
        from = after.indexOf(before.slice(child.offset, child.offset + child.length), from);
        expect(from).toBeGreaterThan(0);
      }
      if (look.eol === '\r\n' && before.includes('\n')) expect(after).not.toMatch(/(?<!\r)\n/);
    }),
    { numRuns: 400 },
  );
});

test.each([
  ['{"a":[1,2]}', { op: 'remove', path: ['a', 1] }, '{"a":[1]}'],
  ['{"a":1,"b":2,"a":3}', { op: 'remove', path: ['a'] }, '{"b":2}'],
  ['{"a":1,"a":3}', { op: 'set', path: ['a'], value: 4 }, '{"a":1,"a":4}'],
  ['{"a":1,"b":2,"a":3}', { op: 'rename', path: ['a'], key: 'c' }, '{"c":1,"b":2,"c":3}'],
  ['{\n\t"a": 1e3\n}', { op: 'set', path: ['b'], value: [1] }, '{\n\t"a": 1e3,\n\t"b": [\n\t\t1\n\t]\n}'],
  ['', { op: 'set', path: ['a'], value: 1 }, '{\n  "a": 1\n}\n'],
])('%j with %j', (text, edit, expected) => expect(applyJsonEdits(text, [edit], 'f')).toBe(expected));

test('a broken file is refused with its line', () => {
  expect(() => applyJsonEdits('{\n"a": 1,\n}', [], 'f')).toThrow('a trailing comma at line 2, column 7');
});

test('positions agree with counting lines', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('a', '\n', '\r\n'), maxLength: 40 }), fc.nat(), (text, pick) => {
      const offset = pick % (text.length + 1);
      const lines = text.slice(0, offset).split('\n');
      expect(positionsIn(text)(offset)).toEqual({ line: lines.length, column: lines.at(-1).length + 1 });
    }),
  );
});

test('the edits between two values turn one into the other', () => {
  fc.assert(
    fc.property(object, object, style, (a, b, look) => {
      expect(sorted(read(applyJsonEdits(write(a, look), editsBetween(a, b), 'f')))).toBe(sorted(b));
    }),
    { numRuns: 300 },
  );
});

const mergeJson = (base, text, theirs, winner?) => mergeSettings({ base, text }, theirs, winner);

test('changes to different elements of one array both survive a merge', () => {
  const change = fc.constantFrom(
    'keep',
    'keep',
    'mine-edits',
    'theirs-edits',
    'both-edit',
    'mine-removes',
    'theirs-adds',
  );
  fc.assert(
    fc.property(fc.array(change, { maxLength: 6 }), (changes) => {
      const version = (sides) => ({
        list: changes.flatMap((what, id) => {
          const did = (side, verb) =>
            sides.includes(side) && (what === `${side}-${verb}` || (verb === 'edits' && what === 'both-edit'));
          const item = { id, ...(did('theirs', 'edits') && { t: 1 }), ...(did('mine', 'edits') && { m: 1 }) };
          return [
            ...(did('mine', 'removes') ? [] : [item]),
            ...(did('theirs', 'adds') ? [{ added: id }] : []),
            `fence ${id}`,
          ];
        }),
      });
      const [base, mine, theirs] = [[], ['mine'], ['theirs']].map((sides) => JSON.stringify(version(sides)));
      expect(read(mergeJson(base, mine, theirs))).toEqual(version(['mine', 'theirs']));
    }),
    { numRuns: 300 },
  );
});

test.each([
  ['one value changed twice', '{"a":1}', '{"a":2}', '{"a":3}', undefined],
  ['changed here and removed there', '{"a":[{"x":1},2]}', '{"a":[{"x":2},2]}', '{"a":[2]}', undefined],
  ['a broken file on disk', '{"a":1}', '{"a":2}', '{"a":1,}', undefined],
  ['both append', '{"a":[1]}', '{"a":[1,2]}', '{"a":[1,3]}', '{"a":[1,3,2]}'],
  ['both create the file', '', '{"a":[1]}', '{"b":2}', '{"b":2,"a": [1]}'],
  ['a reformatted file keeps its new look', '{"a":1}', '{"a":2}', '{\n\t"a": 1\n}', '{\n\t"a": 2\n}'],
])('merging: %s', (_, base, mine, theirs, expected) => expect(mergeJson(base, mine, theirs)).toBe(expected));

test('when my side wins a collision, their changes to other keys stay', () => {
  const merged = mergeJson('{"a":[{"x":1}],"b":1}', '{"a":[{"x":2}],"b":1}', '{"a":[{"x":3,"y":1}],"b":5}', 'mine');
  expect(merged).toBe('{"a":[{"x":2,"y":1}],"b":5}');
});
