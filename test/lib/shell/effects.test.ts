import { describe, expect, test } from 'vitest';
import { commandEffects } from '../../../src/lib/shell/effects';
import { readCommand } from '../../../src/lib/shell/read-command';

const effectsOf = (command, context) => commandEffects(readCommand(command, context));

const context = { cwd: '/p', home: '/h' };
const effects = (command, overrides = {}) =>
  effectsOf(command, { ...context, ...overrides }).paths.map(
    ({ access, path, recursive }) => `${access}${recursive ? ' -r' : ''} ${path}`,
  );

describe('paths', () => {
  test.each([
    ['rm -rf build ~/x ../y', ['delete -r /p/build', 'delete -r /h/x', 'delete -r /y']],
    ['rm a --recursive -- -b', ['delete -r /p/a', 'delete -r /p/-b']],
    ['rm "a b" c\\ d \'~\' 文件', ['delete /p/a b', 'delete /p/c d', 'delete /p/~', 'delete /p/文件']],
    ['rm src/*.{js,ts} "a*"', ['delete /p/src/*.js', 'delete /p/src/*.ts', 'delete /p/a*']],
    ['rm "(a)"/*', ['delete /p/\\(a\\)/*']],
    ['cd sub && echo x > a 2>&1 >/dev/null; (cd /; rm b); rm c', ['write /p/sub/a', 'delete /b', 'delete /p/sub/c']],
    ['D="a b"; rm $D "$D" ${D% *}.x ${E:-e}', ['/p/a', '/p/b', '/p/a b', '/p/a.x', '/p/e'].map((p) => `delete ${p}`)],
    ['for f in a b; do cat $f > $f.bak; done', ['write /p/a.bak', 'read /p/a', 'write /p/b.bak', 'read /p/b']],
    ['D=a; if x; then D=b; fi; rm $D', ['delete /p/a', 'delete /p/b']],
    ['f() { rm "$1"; f x; }; f a', ['delete /p/a']],
    ["trap 'rm $T' EXIT; T=a", ['delete /p/a']],
    ['sudo -u x env A=1 timeout 5 nice -n 1 /bin/rm a', ['delete /p/a']],
    ['bash -ec \'rm "$1"\' _ a; eval "rm b"; echo "rm c" | sh', ['delete /p/a', 'delete /p/b', 'delete /p/c']],
    ['sh <<EOF\nrm a\nEOF', ['delete /p/a']],
    ['cat > s <<EOF\nrm a\nEOF', ['write /p/s']],
    ['cat > s <<EOF\nrm a\nEOF\nsh s', ['write /p/s', 'delete /p/a']],
    ['echo "$(rm a)" `rm b` <(rm c); [[ $(rm d) ]] # rm e', ['a', 'b', 'c', 'd'].map((p) => `delete /p/${p}`)],
    ['find src -name "*.o" -delete', ['delete /p/src/**/*.o']],
    ['find . -maxdepth 1 -name "a*" -print0 | xargs -0 rm -r', ['delete -r /p/a*']],
    ['sed -i.bak -e s/a/b/ x; sed -i "" s/a/b/ y; sed -n 1p z', ['write /p/x', 'write /p/y', 'read /p/z']],
    ['uniq -f 1 a b; xxd -r -c 8 c d; xxd -ps e', ['read /p/a', 'write /p/b', 'read /p/c', 'write /p/d', 'read /p/e']],
    ['iconv -f gbk -t utf8 -o a b; sdiff -o c d', ['read /p/b', 'write /p/a', 'read /p/d', 'write /p/c']],
    ['tree -o a; ls | less -o b; sort -o c', ['write /p/a', 'write /p/b', 'write /p/c']],
    ['git log --output a; git diff --output=b; git show --output c', ['write /p/a', 'write /p/b', 'write /p/c']],
    ['perl -pi -e s/a/b/ x', ['write /p/x']],
    ['mv a b/', ['delete -r /p/a', 'write /p/b/a']],
    ['cp a b', ['read /p/a', 'write /p/b', 'write /p/b/a']],
    ['git -C sub rm -r a', ['delete -r /p/sub/a']],
    ["python3 -c \"import shutil; d = 'a'; shutil.rmtree(d); print('os.remove(1)')\"", ['delete -r /p/a']],
    ['python3 - <<E\nfrom pathlib import Path\n(Path.home() / "a").write_text("x")\nE', ['write /h/a']],
    ["node -e \"require('fs').rmSync('a', {recursive: true})\"", ['delete -r /p/a']],
    ['ruby -e \'FileUtils.rm_rf "a"\'', ['delete -r /p/a']],
    ['rm *.o(.N); for f (a) rm $f; cat app/(x)/y', ['delete /p/*.o', 'delete /p/a', 'read /p/app/(x)/y']],
    ['rm a\r\nrm b\r\n', ['delete /p/a', 'delete /p/b']],
    ['ssh box rm a; docker exec db rm /b; rm $UNKNOWN', []],
  ])('%j', (command, expected) => expect(effects(command)).toEqual(expected));

  test.each([
    ['Remove-Item -Rec -Force a, "b c"', ['delete -r C:/p/a', 'delete -r C:/p/b c']],
    ['$d = Join-Path $env:USERPROFILE x; ri $d -Recurse:$false', ['delete C:/h/x']],
    ['gci src -Recurse -Filter *.o | % { rm $_.FullName }', ['delete C:/p/src/**/*.o']],
    ['"x" > .\\a; Remove-Item b -WhatIf; Write-Host "rm c" # rm d', ['write C:/p/a']],
    ['cmd /c rd /s /q D:\\x', ['delete -r D:/x']],
  ])('PowerShell %j', (command, expected) => {
    expect(effects(command, { cwd: 'C:\\p', home: 'C:\\h', dialect: 'powershell' })).toEqual(expected);
  });

  test('Git Bash drive paths', () => {
    expect(effects('rm /d/x', { cwd: 'C:\\p' })).toEqual(['delete D:/x']);
  });
});

test.each([
  ['ls -la && git status | head -5; grep -rn x . 2>/dev/null', true],
  ['find . -name "*.ts" | xargs wc -l', true],
  ['sed -n 1,5p a; awk "{print $1}" a; git branch -a', true],
  ['npm test', false],
  ['ls > a', false],
  ['git branch x', false],
  ['echo $(make)', false],
  ['sort -o a a', false],
  ['awk \'{print > "a"}\' b', false],
  ['sed "w out" a', false],
  ['$TOOL x', false],
  ['echo "open', false],
])('read-only: %j is %s', (command, expected) => expect(effectsOf(command, context).readOnly).toBe(expected));

test.each([
  ['rm a; cp b c', { isComplete: true, detaches: false, mentioned: [] }],
  ['rm $X', { isComplete: false }],
  [
    'tool ../notes.txt --out=b.log -v word &',
    { isComplete: false, detaches: true, mentioned: ['/notes.txt', '/p/b.log'] },
  ],
  ['nohup ls', { detaches: true }],
])('what else is known of %j', (command, expected) => expect(effectsOf(command, context)).toMatchObject(expected));

test.each(['rg --pre ./x a', 'sort --compress-program=./x a', 'git grep -O./x a'])(
  '%j starts another program, so it is not read-only',
  (command) => expect(effectsOf(command, context).readOnly).toBe(false),
);

test.each([
  ['//server/share/app', 'rm ../../../a //other/b/c', ['//server/share/a', '//other/b/c']],
  ['C:/work', 'rm /cygdrive/d/a "//?/C:/b" c.', ['D:/a', 'C:/b', 'C:/work/c']],
  ['/', 'rm //etc/a b/c d.', ['/etc/a', '/b/c', '/d.']],
])('in %s, paths are read as that system does', (cwd, command, paths) => {
  expect(effectsOf(command, { cwd, home: cwd }).paths.map(({ path }) => path)).toEqual(paths);
});

test.each([
  ['bash', 'echo >> a; echo | tee -a b; echo > c'],
  ['powershell', "'x' >> a; Add-Content b x; Out-File c"],
])('a write that appends says so in %s', (dialect, command) => {
  const { paths } = effectsOf(command, { cwd: '/p', home: '/h', dialect });
  expect(paths.map(({ appends }) => appends)).toEqual([true, true, undefined]);
});
