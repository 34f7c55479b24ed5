import type { Risk } from './types';

const FETCH = String.raw`\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b`;
const INTERPRETER = String.raw`\b(?:(?:ba|z|da)?sh|python[\d.]*|node|perl|ruby|php|iex|Invoke-Expression)\b`;
const RUNNER = String.raw`(?:(?:sudo|env)\s+)?(?:[\w/]{0,60}/)?${INTERPRETER}`;
/** Bounded, so that a long line costs no more than its length. */
const NEAR = String.raw`[^\n]{0,400}?`;

const SIGNS: Record<Risk, string[]> = {
  'downloads-code': [
    String.raw`(?:${FETCH}|\bbase64\s+(?:-d|--decode))${NEAR}\|\s*${RUNNER}(?!\s+-m\s+json)`,
    String.raw`(?:${INTERPRETER}|\beval|\bsource|(?:^|\s)\.)\s+(?:-\w+\s+)?["']?(?:\$\(|<\(|\(|\x60)\s*${FETCH}`,
    String.raw`${FETCH}${NEAR}(?:\s-\w*[oO]\b|\s--output\b|>\s*(?!/dev/null|&)\S)[^]{0,400}?(?:\bchmod\s+\S*[x7]|[;&\n] {0,8}${RUNNER}\s+[^-\s])`,
    String.raw`\b(?:npx|bunx)\s+(?:-y\b|--yes\b|@?[\w./-]+@\w|https?:|github:)|\b(?:uvx|pipx run|pnpm dlx|yarn dlx)\s`,
    String.raw`\b(?:deno|uv) run\b${NEAR}https?://|\b(?:eval|exec)\(${NEAR}\b(?:urlopen|fetch|requests\.get)\(|DownloadString`,
  ],
  'reads-credentials': [
    String.raw`\.ssh/|\bid_(?:rsa|ed25519|ecdsa)\b|\.aws/|\.gnupg\b|\.netrc\b|\.npmrc\b|\.pypirc\b|\.git-credentials\b`,
    String.raw`\.credentials\.json|\.kube/config|\.docker/config\.json|\.config/(?:gh|gcloud)\b|/etc/shadow`,
    String.raw`(?:\b(?:cat|source|grep|base64|cp|tar|head|tail)\s[^\n;|&]{0,200}?|[@<]\s*)(?<![\w\\])\.env\b(?!\.(?:example|sample))`,
    String.raw`(?:\$\{?(?:env:)?|\benv\.|\b(?:environ(?:\.get)?|getenv)\W{1,3})\w{0,60}(?:API_?KEY|TOKEN|SECRET|PASSWORD)(?![a-z])`,
    String.raw`\bsecurity find-\w+-password|\bgh auth token|\bsecret-tool lookup|(?:^|[\s;&(])(?:printenv|env)\s*[|>)]`,
  ],
  'sends-data': [
    String.raw`^(?=.*${FETCH}${NEAR}\s(?:-d|-F|-T|--data\S*|--form|--json|--upload-file|--post-\w+|-Body)\b).*https?://(?!localhost|127\.|\[::1\])`,
    String.raw`\|\s*(?:nc|ncat|socat)\s|/dev/tcp/(?!localhost|127\.)`,
    String.raw`^https?://(?!localhost[:/]|127\.|\[::1\])`,
  ],
};

const PATTERNS = Object.entries(SIGNS).map(
  ([risk, signs]) => [risk as Risk, new RegExp(signs.join('|'), 'im')] as const,
);

/** Signs worth a second look in a handler's text or a script. Their absence proves nothing. */
export function risksIn(text: string): Risk[] {
  const code = text.replace(/\\\r?\n/g, ' ').replace(/^[ \t]*(?:#|\/\/).*/gm, '');
  return PATTERNS.filter(([, pattern]) => pattern.test(code)).map(([risk]) => risk);
}
