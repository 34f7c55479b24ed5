import { createHash, generateKeyPairSync } from 'node:crypto';
import { lintSource } from '@secretlint/core';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MASK, maskJson, maskOutput, maskSecrets } from '../../../src/lib/text/secrets';
import { noise, PASSWORD, privateKey, TOKENS } from '../../support/made-up-secrets';

/** § stands for the secret. */
const SETTINGS = [
  'export API_TOKEN=§ && make',
  'GITHUB_TOKEN="§" gh pr list',
  "DB_PASSWORD='§' ./run",
  'PGPASSWORD=§ psql -h db',
  'MYSQL_PWD=§;mysql',
  'SMTP_PASS=§',
  'AWS_SECRET_ACCESS_KEY=§ aws s3 ls',
  'SECRET_KEY_BASE=§',
  'STRIPE_KEY=§§',
  'TOKEN_2=§',
  'docker run -e REDIS_PASSWORD=§ redis',
  'sh -c "API_KEY=\\"§\\" run"',
  'echo "API_KEY=§" >> .env',
  '$env:API_TOKEN = "§"',
  'setx API_TOKEN §',
  'ConvertTo-SecureString "§" -AsPlainText',
  'Connect-Thing -Password §',
  'login --password=§ --verbose',
  'login --password § --verbose',
  'deploy --api-key "§"',
  'deploy --client-secret §',
  'java -Ddb.password=§ -jar app.jar',
  'curl -H "Authorization: Bearer §" https://example.com',
  "curl -H 'authorization: basic §' https://example.com",
  'curl -H "Authorization: token §"',
  'curl -H "Authorization: §"',
  'curl -H "Authorization: Custom §"',
  'curl -H "X-Api-Key: §" https://example.com',
  'curl -H "PRIVATE-TOKEN: §" https://example.com',
  'curl -H "Cookie: §" https://example.com',
  'curl -su admin:§ https://example.com',
  'curl https://example.com \\\n  --user "admin:§"',
  'curl "https://example.com/v1?access_token=§&page=2"',
  'curl "https://example.com/blob?sv=1&sig=§§"',
  `curl -d '{"user":"a","password":"§"}'`,
  'curl -d "{\\"apiKey\\": \\"§\\"}"',
  '{"Authorization": "Bearer §"}',
  "headers['Authorization'] = 'Bearer §'",
  'git clone https://deploy:§@example.com/a.git',
  'git clone https://§§§@example.com/a.git',
  'psql postgres://app:§@localhost:5432/app',
  'redis-cli -u redis://:§@localhost',
  'mysql -u root -p§ shop',
  "mysqldump -uroot -p'§' shop",
  'sshpass -p § ssh -p 22 host',
  'docker login -u me -p § example.com',
  'redis-cli -h db -a § ping',
  'echo § | docker login -u me --password-stdin',
  'echo "§" | sudo -S true',
  'gh secret set NAME --body §',
  'aws configure set aws_secret_access_key §',
  'npm config set //example.com/:_authToken §',
  '//example.com/:_authToken=§',
  'openssl enc -aes256 -pass pass:§',
  "CREATE USER a IDENTIFIED BY '§';",
  "ALTER ROLE a WITH PASSWORD '§';",
  'Server=db;User Id=sa;Password=§;',
  'db:\n  password: §\n  port: 5432',
  '[default]\naws_secret_access_key = §\nregion = x',
  'const apiKey = "§";',
  'machine example.com login me password §',
  'set -x GH_TOKEN §',
  'FROM node\nENV API_TOKEN §',
  '<password>§</password>',
  '{"name":"DB_PASSWORD","value":"§"}',
  '- name: API_TOKEN\n  value: §',
  'lftp -u me,§ host',
  'htpasswd -b file me §',
  'keytool -keypass §',
  'vault login §',
  'http -a me:§ example.com',
  'curl -u §: https://example.com',
  'curl -u me:"§" https://example.com',
  'Uid=sa;Pwd=§;',
  '{"auth": "§"}',
  'PASS=§ run',
  'API_TOKEN=\\\n§',
  'API_KEY_STAGING=§',
  'Authorization: Digest realm="a", response="§"',
  'echo "root:§" | chpasswd',
  'the password is § for now',
  '数据库密码是 §，别告诉别人',
  'https://hooks.slack.com/services/§§',
];

const ORDINARY = [
  'git commit -m "fix" && git push',
  'git checkout 9fa27c7d1e0b4c55a3f6d2e8b7a1c0d9e8f7a6b5',
  `sha256sum -c <<< "${noise(64, 1, '0123456789abcdef')}  a.tgz"`,
  `"integrity": "sha512-${noise(86)}=="`,
  'cat /tmp/560f999e-33ea-4a02-9a65-0fd7682b45ee/token.txt',
  'curl -H "Authorization: Bearer $TOKEN" -u "$USER:${PASS}" https://example.com:8080/a@b',
  'API_TOKEN=$(pass show api) GH_TOKEN="${GH_TOKEN}" NPM_TOKEN=`cat t` run',
  'export GOOGLE_APPLICATION_CREDENTIALS=/home/me/key.json SSH_PRIVATE_KEY=~/.ssh/id_ed25519',
  'GOOGLE_APPLICATION_CREDENTIALS=config/service-account.json node app.js',
  'TOKEN_FILE=/run/secrets/token PWD=/srv/app OLDPWD=/srv MAX_TOKENS=4096 run --max-tokens 100',
  'CACHE_KEY=9fa27c7d1e0b4c55a3f6d2e8b7a1c0d9e8f7a6b5 make',
  'docker login --password-stdin -u me',
  'psql --no-password shop; mysql -u root -p shop -P 3306',
  'mkdir -p a/b && ssh -p 22 host && docker run -p 80:80 -u 1000:1000 mysql',
  'git clone ssh://git@example.com:22/a.git git@example.com:a/b.git',
  'git commit -m "auth: refresh the token before it expires"',
  'git commit -m "Add password reset and bearer authentication"',
  'grep -rn "password" src/ | grep token',
  'grep -r "API_KEY=" . | grep "x"',
  'if (token === expected && password == other) return token => 1;',
  'interface Login { password: string; token: Token }',
  'const token = await getToken(user);\nconst secret = process.env.SECRET;',
  'npm install task-runner-with-a-very-long-package-name sk-learn',
  'SyntaxError: Unexpected token: punc',
  'src/auth/token.ts:12:5 - error',
  '--- PASS: TestLogin (0.00s)\n12 passed, bypass=1',
  'kubectl get secret app -o yaml',
  'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIK0wmN me@host',
  `-----BEGIN PUBLIC KEY-----\n${noise(64)}\n-----END PUBLIC KEY-----`,
  `grep -l "${privateKey().text.split('\n')[0]}" *.pem`,
  'PASS=12 FAIL=0 KEY=name; vault login -method=oidc',
  'the password is wrong',
  'echo 你好，世界',
];

test.each(SETTINGS)('masks only the secret in: %s', (setting) => {
  const secret = setting.includes('Cookie') ? `id=${PASSWORD}` : PASSWORD;
  expect(maskSecrets(setting.replaceAll('§', secret))).toBe(setting.replace(/§+/, MASK));
});

test.each(ORDINARY)('leaves alone: %s', (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test.each([
  ['PASSWORD="two words" run', `PASSWORD="${MASK}" run`],
  ["PASSWORD='$ecret' run", `PASSWORD='${MASK}' run`],
  ['curl -u "me:two words" a', `curl -u "me:${MASK}" a`],
  ['PASSWORD=密码123 run', `PASSWORD=${MASK} run`],
  ['PASSWORD=a\\ b\\&c run', `PASSWORD=${MASK} run`],
  ['PASSWORD="two\nlines" run "a"', `PASSWORD="${MASK}" run "a"`],
  ['PASSWORD="cut off\nls\necho "a"', `PASSWORD="${MASK}\nls\necho "a"`],
  ['a:\n  token: |\n    b\n    c\n  d: 1', `a:\n  token: |\n    ${MASK}\n  d: 1`],
  ['PASSWORD="never closed', `PASSWORD="${MASK}`],
  ['DB_PASSWORD=ab(c)d&e<f\nNEXT=1', `DB_PASSWORD=${MASK}\nNEXT=1`],
  ['TOKEN=${TOKEN:-fallback1} run', `TOKEN=${MASK} run`],
  ['db:\n  password: swordfish\n', `db:\n  password: ${MASK}\n`],
  ['psql postgres://app:p@ss:w0rd@db/app', `psql postgres://app:${MASK}@db/app`],
  ['psql postgres://me@corp:pa/ss@db/app', `psql postgres://me@corp:${MASK}@db/app`],
])('masks the whole of an awkward value: %s', (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
});

test('JSON is masked by its strings and by the names of its fields', () => {
  const input = {
    password: 'swordfish',
    headers: { Authorization: PASSWORD, 'X-Api-Key': PASSWORD },
    key: 'name',
    tokens: 5,
    lines: [`run\tTOKEN="${PASSWORD}"`],
  };
  expect(JSON.parse(maskJson(input))).toEqual({
    password: MASK,
    headers: { Authorization: MASK, 'X-Api-Key': MASK },
    key: 'name',
    tokens: 5,
    lines: [`run\tTOKEN="${MASK}"`],
  });
});

test('JSON is masked by the option before an argument and by the name beside a value', () => {
  const input = (secret, pin = secret) => ({
    args: ['--port', '8080', '--password', secret],
    env: [
      { name: 'DB_PASSWORD', value: secret },
      { name: 'USER', value: 'ann' },
    ],
    passcode: pin,
    passes: 3,
  });
  expect(JSON.parse(maskJson(input('swordfish', 482_913)))).toEqual(input(MASK));
  expect(maskJson({ password: `plain ${TOKENS.github}` })).toBe(`{"password":"${MASK}"}`);
});

describe('vendor tokens', () => {
  test.each(Object.entries(TOKENS))('%s is masked wherever it stands', (_, token) => {
    for (const setting of ['§', 'a § b', '"§"', 'x=§;', '令牌§。', 'a\\n§\\n', '\u001b[1;32m§\u001b[0m', 'see §.']) {
      expect(maskSecrets(setting.replace('§', token))).toBe(setting.replace('§', MASK));
    }
  });

  test('secretlint finds secrets before masking and none after', async () => {
    const pem = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs1', format: 'pem' });
    const text = [...Object.values(TOKENS), pem, `postgres://app:${PASSWORD}@db.internal/app`].join('\n');
    const findings = async (content) => {
      const config = { rules: [{ id: 'preset', rule: creator }] };
      return (await lintSource({ source: { content, filePath: 'a.txt', contentType: 'text' }, options: { config } }))
        .messages;
    };
    expect((await findings(text)).length).toBeGreaterThanOrEqual(10);
    // It takes any word in a URL's place for a password, the mask too.
    expect(await findings(maskSecrets(text).replace(`:${MASK}@`, '@'))).toEqual([]);
  });
});

describe('private keys', () => {
  const { body, text } = privateKey('OPENSSH');
  const lines = text.split('\n');

  test.each([
    ['whole', text],
    ['with CRLF', lines.join('\r\n')],
    ['inside JSON', JSON.stringify({ key: text })],
    ['indented', lines.join('\n    ')],
    ['with line numbers', lines.map((line, index) => `${index + 1}\t${line}`).join('\n')],
    ['without its end', lines.slice(0, 9).join('\n')],
    ['without its start', lines.slice(9).join('\n')],
  ])('%s', (_, key) => {
    const masked = maskSecrets(`$ before\n${key}\n$ after`);
    expect(body.filter((line) => masked.includes(line.slice(0, 12)))).toEqual([]);
    expect(masked).toMatch(/^\$ before\n.*\[masked\].*\n\$ after$/s);
  });
});

describe('properties', () => {
  const ordinary = fc.array(fc.constantFrom(...ORDINARY), { maxLength: 4 }).map((lines) => lines.join('\n'));

  test('a secret is masked whatever ordinary text is around it', () => {
    const secret = fc.stringMatching(/^[A-Za-z][A-Za-z0-9]{11,40}\d$/);
    const setting = fc.constantFrom(...SETTINGS.filter((text) => !text.includes('Cookie')));
    fc.assert(
      fc.property(ordinary, setting, secret, ordinary, (before, text, value, after) => {
        const around = (middle) => [before, middle, after].join('\n');
        expect(maskSecrets(around(text.replaceAll('§', value)))).toBe(around(text.replace(/§+/, MASK)));
      }),
      { numRuns: 500 },
    );
  });

  test('generated keys are known beside a plain "key", in a column, and as a store’s answer', () => {
    const bytes = fc.integer().map((seed) => createHash('sha256').update(`${seed}`).digest());
    fc.assert(
      fc.property(bytes, fc.constantFrom('hex', 'base64', 'base64url'), (key, encoding) => {
        const value = key.toString(encoding);
        expect(maskSecrets(`"key": "${value}"`)).toBe(`"key": "${MASK}"`);
        expect(maskSecrets(`id,token\n1,${value}`)).toBe(`id,token\n1,${MASK}`);
        expect(maskOutput(value, 'op read op://a/b')).toBe(MASK);
      }),
      { seed: 1 },
    );
  });

  test('a value of thousands of lines is masked to its end', () => {
    const lines = '  line\n'.repeat(4_000);
    expect(maskSecrets(`PASSWORD="${lines}." run`.replace('"  ', '"'))).toBe(`PASSWORD="${MASK}" run`);
    expect(maskSecrets(`token: |\n${lines}a: 1`)).toBe(`token: |\n  ${MASK}\na: 1`);
  });

  test('hashes, UUIDs and paths stay', () => {
    const path = fc.stringMatching(/^(\/[a-z0-9._-]{1,12}){1,6}$/);
    fc.assert(
      fc.property(fc.array(fc.oneof(fc.uuid(), fc.stringMatching(/^[0-9a-f]{7,64}$/), path)), (words) => {
        expect(maskSecrets(words.join(' '))).toBe(words.join(' '));
      }),
    );
  });

  test('masking twice changes nothing more', () => {
    for (const text of SETTINGS) {
      const once = maskSecrets(text.replaceAll('§', PASSWORD));
      expect(maskSecrets(once)).toBe(once);
    }
  });

  // At this size a quadratic pattern runs into the test's time limit.
  test.each([
    'a',
    ' ',
    '\n',
    '"',
    '\\',
    'token',
    'token=',
    'token="',
    'token=\\"',
    'token: ',
    '://a:',
    '://a:b',
    'eyJ',
    '-eyJ',

    'curl ',
    'curl "',
    '--token',
    'set ',
    'echo sudo -S ',
    'bearer ',
    'authorization:',
    'token=${',
    'mysql -p',
    'A_KEY=',

    privateKey().text.split('\n')[0],
    privateKey().text.split('\n').at(-1),
    'echo a:chpasswd',
    '<token>',
    'token value',
    "token='\n",
    'token="\n',
    'token="""a',
    'token="$(',
    'token: |\n ',
    'a:@tcp(',
    'sudo -S <<<',
    'curl "\n',
    '--value a SecureString',
    '--value aSecureString',
    '\ntoken ',
    'token=token',

    'id,token\n',
    'insert into a (token) values (',
    'login(',
    'aB3!',
    'aB3/',
    'token <<a\n',
    ' -u a -p ',
    'kind: Secret\ndata:\n a: ',

    'a: |\n',
    ': | #',
    'kind: Secret\ndata:\n',
    'backup codes 12345678 ',
    'abcdefg1 is the ',
    'a@b.cd:',
    '> ',
    '-key',
    'rtmp://a/',
    '%3DeyJaaaaaaaa',
    '密码',
  ])('half a megabyte of %j is no trouble', (unit) => {
    const text = `${unit.repeat(500_000 / unit.length)}\n@ API_TOKEN=${PASSWORD}`;
    expect(maskSecrets(text).includes(PASSWORD)).toBe(false);
  });

  test('a value of many megabytes does not overflow the stack', () => {
    for (const lead of ['TOKEN=', 'TOKEN="', 'curl -u a:', `${privateKey().text.split('\n')[0]}\n`]) {
      expect(maskSecrets(lead + 'a1'.repeat(5_000_000)).length).toBeLessThan(100);
    }
  });
});
