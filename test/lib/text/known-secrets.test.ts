import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskCall } from '../../../src/features/log/masked-call';
import { MASK, maskJson, maskSecrets } from '../../../src/lib/text/secrets';
import { isEnvFileName, secretsOfEnvFile } from '../../../src/lib/text/secrets/env-values';
import { knownSecrets, MAX_KNOWN_SECRETS, maskValues, noteSecrets } from '../../../src/lib/text/secrets/known';
import { maskedLinesOf } from '../../../src/lib/text/secrets/lines';

const HEX = '9f8a7c6e5d4b3a291807f6e5d4c3b2a1';

test.each([
  ["define( 'DB_PASSWORD', 'swordfish' );", 'swordfish'],
  ['define ( "NONCE_KEY" ,  "a b<c>d}e" );', 'a b<c>d}e'],
  ["config( 'smtp_password', 'tulip-42x' )", 'tulip-42x'],
  [`WALLET_PK=0x${HEX}${HEX}`, `0x${HEX}${HEX}`],
  [`export RELAY_SK="${HEX}"`, HEX],
  ['TOTP_SEED=JBSWYDPEHPKPXPAA npm start', 'JBSWYDPEHPKPXPAA'],
  ['totp_seed: JBSWY3DPEHPK3PXP', 'JBSWY3DPEHPK3PXP'],
  ['PEPPER=tulip42x', 'tulip42x'],
  [`{"pepper": "${HEX}"}`, HEX],
  ['SEED_PHRASE="oak river lamp stone"', 'oak river lamp stone'],
])('%s is masked', (text, secret) => expect(maskSecrets(text)).toBe(text.replace(secret, MASK)));

test.each([
  'RANDOM_SEED=20270102 pytest',
  'USER_PK=42',
  'pepper: 2 pinches',
  'pepper = settings.load_the_pepper()',
  'npm run db:seed',
  "define( 'DB_HOST', 'localhost' );",
  "define( 'DB_PASSWORD', getenv('DB_PASSWORD') );",
])('%s stays', (text) => expect(maskSecrets(text)).toBe(text));

test('a description does not repeat the password of its command', () => {
  const action = { kind: 'shell', command: 'mysql -u root -pswordfish shop', description: 'Try swordfish on shop' };
  expect(maskCall({ name: 'Bash', action, input: {} }).description).toBe(`Try ${MASK} on shop`);
});

test.each([
  { element: 'Password textbox', ref: 'e7', text: 'swordfish' },
  { selector: 'input[name=user_password]', value: 'swordfish' },
  { fields: [{ name: 'Confirm password', type: 'textbox', value: 'swordfish' }] },
  { label: '密码', text: 'swordfish' },
])('what is typed into %j is masked, also in the answer', (input) => {
  const call = { name: 'mcp__browser__type', action: { kind: 'mcp' }, input };
  const { command, result } = maskCall(call, { how: 'succeeded', output: "await field.fill('swordfish');" });
  expect(command).toBe(`${call.name} ${JSON.stringify(input).replace('swordfish', MASK)}`);
  expect(result.output).toBe(`await field.fill('${MASK}');`);
});

test('what is typed into another field stays', () => {
  const input = { element: 'Shipping address, passenger', text: 'Harbour Road' };
  expect(maskJson(input)).toBe(JSON.stringify(input));
});

test.each([
  ['DB_PASSWORD=tulip42 # the old one', ['tulip42']],
  ["export WORDS_SEED='oak river lamp stone'\r", ['oak river lamp stone', 'oak%20river%20lamp%20stone']],
  [`MAILER=${HEX}`, [HEX]],
  ['DATABASE_URL=postgres://app:tul%40ip42@db:5432/shop', ['tul%40ip42', 'tul%2540ip42', 'tul@ip42']],
  ['DEBUG=true\nHOST=localhost\nPORT=3000\nAPP_URL=https://shop.example.com/v2\nNODE_ENV=production', []],
  ['DB_PASSWORD=postgres\nDATABASE_URL=postgres://postgres:postgres@localhost/shop\nPIN=4821', []],
  [`NEXT_PUBLIC_MAP_KEY=${HEX}\nTENANT_ID=${HEX}\nAUTH=https://login.example.com\nBUCKET=shop2027`, []],
  ['API_KEY=\nTOKEN=$OTHER_TOKEN_2\nSECRET=<put your secret here>\nSSL_KEY=./certs/server1.key', []],
])('the secrets of %j', (text, secrets) => expect(secretsOfEnvFile(text).sort()).toEqual(secrets.sort()));

test('templates are no .env files', () => {
  const names = ['.env', '.env.local', 'prod.env', '.envrc', '.env.example', 'sample.env', 'env.ts', '.environment'];
  expect(names.filter(isEnvFileName)).toEqual(names.slice(0, 4));
});

test('a password of an .env file is masked whatever it is made of and whatever stands around it', () => {
  const password = fc.stringMatching(/^[a-w][!#%&(-/:-@a-z^_ 密]{5,20}\d$/);
  const around = fc.string({ unit: 'grapheme', maxLength: 20 });
  fc.assert(
    fc.property(password, fc.constantFrom('"', "'"), around, around, (value, quote, before, after) => {
      const secrets = secretsOfEnvFile(`${before.replace(/["'`]/g, '')}\nDB_PASSWORD=${quote}${value}${quote}\n`);
      for (const spelling of [value, encodeURIComponent(value)])
        expect(maskValues(before + spelling + after, secrets)).not.toContain(spelling);
    }),
    { seed: 14, numRuns: 500 },
  );
});

test('a file is masked line for line, also where a key crosses from one block of lines into the next', () => {
  const body = Array.from({ length: 20 }, (_, at) => `MIIEvQ${at}${HEX}`);
  const key = ['-----BEGIN PRIVATE KEY-----', ...body, '-----END PRIVATE KEY-----'];
  const plain = Array.from({ length: 190 }, (_, at) => `line ${at}`);
  const lines = [...plain, ...key, 'password: |', '  first words', '  second words', 'use(tulip42)', 'end'];
  const lineAt = maskedLinesOf(lines.join('\r\n'), ['tulip42']);
  expect(lines.map((_, at) => lineAt(at + 1))).toEqual([
    ...plain,
    ...key.map((line) => (body.includes(line) ? MASK : line)),
    ...['password: |', `  ${MASK}`, `  ${MASK}`, `use(${MASK})`, 'end'],
  ]);
});

test('past the limit, the values that were noted longest ago are dropped', () => {
  noteSecrets(Array.from({ length: MAX_KNOWN_SECRETS + 1 }, (_, at) => `value-${at}-x`));
  expect(knownSecrets()).toHaveLength(MAX_KNOWN_SECRETS);
  expect(maskSecrets('value-0-x value-1-x')).toBe(`value-0-x ${MASK}`);
});
