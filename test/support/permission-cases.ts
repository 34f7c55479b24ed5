import fc from 'fast-check';
import { mergeRules, readRuleText } from '../../src/agents/claude/rules/rule-text';

export const PLACE = {
  root: '/home/dev/project',
  cwd: '/home/dev/project',
  home: '/home/dev',
  configFolder: '/home/dev/.claude',
};

export const placeOf = ({ project, home, claude }) => ({ root: project, cwd: project, home, configFolder: claude });

export const ruleFile = (permissions, scope = 'project') =>
  readRuleText(`/${scope}.json`, scope, JSON.stringify({ permissions }, null, 2), false);

export const rulesOf = (permissions) => mergeRules([ruleFile(permissions)]);

const oneOf = (text) => fc.constantFrom(...text.trim().split(/\s*¦\s*/));
const mostly = (usual, rare, weight = 4) => fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 });

// Every program here is a stub, only reads, or changes files of the sandbox.
const tool = fc
  .tuple(
    oneOf(
      'npm test ¦ npm run build ¦ npm run test:unit ¦ npm publish ¦ make ¦ make test ¦ make deploy ¦ cargo build ¦ pytest ¦ go test ¦ docker build ¦ gh pr view',
    ),
    mostly(
      fc.constantFrom(
        '',
        '',
        ' -q',
        ' src/a.ts',
        ' --watch=false',
        ' "a b"',
        " 'x; y'",
        ' 中文',
        '  -v',
        ' src/*.ts',
        ' .env',
      ),
      fc.constantFrom(
        ' $FOO',
        ' $(pwd)',
        ' "at $(pwd)"',
        ' `pwd`',
        ' {a,b}',
        ' "$HOME"',
        ' "$(make)"',
        ' ${FOO}',
        ' $?',
        ' a\\ b',
      ),
      6,
    ),
  )
  .map((words) => words.join(''));
const path = oneOf(
  'src/a.ts ¦ docs/x.md ¦ .env ¦ secrets/k.txt ¦ sub/secrets/k.txt ¦ ../notes/n.txt ¦ ~/other/o.txt ¦ package.json',
);
const target = oneOf('out/a.log ¦ made.txt ¦ src/new.ts ¦ ../notes/new.txt ¦ .vscode/x ¦ secrets/new ¦ .cache/x');
const joined = (...parts) => fc.tuple(...parts).map((words) => words.join(' '));
const simple = fc.oneof(
  { arbitrary: tool, weight: 6 },
  {
    arbitrary: joined(
      oneOf('cat ¦ head -n 3 ¦ tail -5 ¦ wc -l ¦ grep -n old ¦ ls -la ¦ sort ¦ sed -n 1,2p ¦ stat ¦ cut -c1'),
      path,
    ),
    weight: 2,
  },
  {
    arbitrary: oneOf(
      'ls ¦ pwd ¦ echo done ¦ git status ¦ git log --oneline -3 ¦ git diff --stat ¦ git add -n src ¦ git fetch --dry-run ¦ true ¦ date ¦ which npm ¦ find src -name "*.ts" ¦ grep -rn old . ¦ ls src',
    ),
    weight: 2,
  },
  { arbitrary: joined(oneOf('touch ¦ rm -f ¦ mkdir -p ¦ cp docs/x.md'), target), weight: 1 },
);
const dressed = joined(
  mostly(
    fc.constant(''),
    oneOf('CI=1 ¦ FOO=1 ¦ NODE_ENV=test ¦ timeout 9 ¦ nice ¦ env ¦ time ¦ command ¦ TERM=dumb ¦ GOOS=linux ¦ LC_ALL=C'),
  ),
  simple,
  mostly(
    fc.constant(''),
    fc.oneof(
      oneOf('2>&1 ¦ 2>/dev/null ¦ >/dev/null 2>&1'),
      joined(oneOf('> ¦ >>'), target),
      joined(fc.constant('<'), path),
    ),
    3,
  ),
).map((text) => text.trim());
const line = fc.oneof(
  { arbitrary: dressed, weight: 4 },
  { arbitrary: joined(dressed, fc.constantFrom('&&', '||', ';', '\n', '|'), dressed), weight: 3 },
  {
    arbitrary: joined(
      dressed,
      oneOf('| tail -3 ¦ | grep stub ¦ | wc -l ¦ | sort | uniq -c ¦ # note ¦ | xargs npm test'),
    ),
    weight: 1,
  },
);

export const commands = mostly(
  line,
  fc.oneof(
    joined(oneOf('cd src && ¦ cd sub; ¦ cd . && ¦ cd ../notes && ¦ cd src && cd deep &&'), line),
    dressed.chain((it) =>
      fc.constantFrom(`(${it})`, `${it} &`, `for i in 1 2; do ${it}; done`, `if true; then ${it}; fi`),
    ),
  ),
);

export const ruleSets = fc.record({
  allow: fc.subarray(
    `Bash(npm *) ¦ Bash(npm test) ¦ Bash(npm run test:*) ¦ Bash(npm run build*) ¦ Bash(make test *) ¦ Bash(make) ¦
    Bash(cargo:*) ¦ Bash(pytest *) ¦ Bash(go * -q) ¦ Bash(git *) ¦ Bash(touch *) ¦ Bash(rm *) ¦ Bash(mkdir *) ¦ Bash(cp *) ¦
    Bash(cat *) ¦ Bash(gh pr view *) ¦ Bash(FOO=1 npm *) ¦ Edit(/out/**) ¦ Edit(*.txt) ¦ Read(~/notes/**) ¦ Edit(src/**) ¦
    Bash(do npm test) ¦ Bash(make * && npm *) ¦ Write(/made.txt)`.split(/\s*¦\s*/),
    { minLength: 8 },
  ),
  ask: fc.subarray(['Bash(make deploy *)', 'Bash(git fetch *)', 'Read(/docs/**)', 'Edit(/src/new.ts)'], {
    maxLength: 2,
  }),
  deny: fc.subarray(['Bash(npm publish *)', 'Bash(go test)', 'Read(.env)', 'Read(secrets/**)', 'Edit(/secrets/**)'], {
    maxLength: 3,
  }),
});

/** Paths are relative to the project. */
export const fileCalls = fc.oneof(
  path.map((file) => ({ name: 'Read', file })),
  fc.tuple(target, fc.nat(9999)).map(([file, n]) => ({ name: 'Write', file: file.replace(/[^/]+$/, `${n}-$&`) })),
);
