import { DOWNLOAD, UNKNOWN } from '../marks';
import { isOneOf, Options } from '../options';
import { baseName } from '../paths';
import type { Invocation, Program } from '../reader';
import type { Run } from '../types';
import { land } from './files';
import { unknownProgram } from './tools';

const CURL_DATA = '-d --data --data-binary --data-ascii --data-raw --data-urlencode --json -F --form';
const CURL_VALUED = `${CURL_DATA} -o --output --output-dir -T --upload-file -H --header -X --request -u --user -A -e -w -m -b -c -x -D -K --url --cacert --cert --key --max-time --retry --proto`;
const WGET_VALUED =
  '-O --output-document -P --directory-prefix -o --post-file --post-data --header -T -t --method --body-data';
const HTTPIE = 'http https xh xhs';

export interface Request {
  /** Upper case. */
  method: string;
  urls: string[];
  body: string;
}

/** The HTTP request that a run makes, if its program is a client for that. */
export function requestOf({ program, args, stdin = '' }: Run): Request | undefined {
  const request = (method: string | undefined, urls: string[], body: string[]): Request => ({
    urls,
    method: method?.toUpperCase() ?? 'GET',
    body: [...body, stdin].join('\n'),
  });
  if (program === 'curl') {
    const options = new Options(args, CURL_VALUED);
    const urls = [...options.operands, ...options.values('--url')];
    return request(options.value('-X --request'), urls, options.values(CURL_DATA));
  }
  if (program === 'wget') {
    const options = new Options(args, WGET_VALUED);
    return request(options.value('--method'), options.operands, options.values('--post-data --body-data'));
  }
  if (isOneOf(program, HTTPIE)) {
    const [method, url = '', ...items] = new Options(args, '-a --auth -A -o').operands;
    return request(method, [url.replace(/^:/, 'localhost:')], items);
  }
  if (program === 'gh' && args[0] === 'api') {
    const options = new Options(args.slice(1), '-X --method -H -f -F --jq -q');
    return request(options.value('-X --method'), [`api.github.com/${options.operands[0]}`], []);
  }
  if (!isOneOf(program, 'invoke-restmethod irm invoke-webrequest iwr')) return undefined;
  const method = args.find((_, at) => /^-me/i.test(args[at - 1] ?? ''));
  const urls = args.filter((word) => word.includes('://'));
  return request(method, urls, []);
}

function download(invocation: Invocation, file: string | undefined): string {
  if (file === undefined || file === '-') return DOWNLOAD;
  invocation.touch('write', file);
  invocation.stores(file, DOWNLOAD);
  return '';
}

const remoteName = ({ operands }: Options): string =>
  baseName((operands.find((word) => word.includes('://')) ?? operands.at(-1))?.split('?')[0] ?? UNKNOWN);

const isInBucket = (word: string): boolean => word.includes('://');

/** `aws s3 cp` and its like: `words` start at the verb. */
export function bucketCopy(invocation: Invocation, words: readonly string[]): string | undefined {
  const [verb, source, destination] = words;
  if (!isOneOf(verb, 'cp mv sync rsync cat') || source === undefined) return undefined;
  if (invocation.args.some((word) => isOneOf(word, '--dryrun --dry-run -n'))) return undefined;
  const recursive = verb !== 'cp' || invocation.args.some((word) => isOneOf(word, '-r --recursive'));
  if (!isInBucket(source)) invocation.touch('read', source, { recursive });
  else if (destination === undefined || destination === '-') return DOWNLOAD;
  else if (!isInBucket(destination) && !recursive) land(invocation, [source], destination);
  return undefined;
}

/** Programs that move data between this machine and a server. A request may make a local server change files. */
export const NETWORK_PROGRAMS: Record<string, Program> = {
  curl: (invocation) => {
    const options = invocation.options(CURL_VALUED);
    const sent = options.values(CURL_DATA).flatMap((value) => /^(?:[\w-]+=)?[@<]([^;]+)/.exec(value)?.[1] ?? []);
    const local = options.operands.flatMap((url) => /^file:\/\/(.+)/.exec(url)?.[1] ?? []);
    invocation.touch('read', [...sent, ...local, ...options.values('-T --upload-file')]);
    invocation.touch('write', options.values('-c -D'));
    invocation.mayChangeAnything();
    const file = options.has('-O --remote-name') ? remoteName(options) : options.value('-o --output');
    return download(invocation.in(options.value('--output-dir')), file);
  },
  wget: (invocation) => {
    const options = invocation.options(WGET_VALUED);
    invocation.touch('read', options.values('--post-file'));
    invocation.mayChangeAnything();
    const named = options.value('-O --output-document');
    return download(
      named ? invocation : invocation.in(options.value('-P --directory-prefix')),
      named ?? remoteName(options),
    );
  },
  [`${HTTPIE} fetch lwp-request nc ncat netcat socat`]: (invocation) => {
    const sent = invocation.args.flatMap((word) => /^[\w-]*[=:]?@([.~/].+)/.exec(word)?.[1] ?? []);
    invocation.touch('read', sent);
    invocation.mayChangeAnything();
    return DOWNLOAD;
  },
  gsutil: (invocation) => {
    unknownProgram(invocation);
    return bucketCopy(invocation, invocation.options('-h -o').operands);
  },
};
