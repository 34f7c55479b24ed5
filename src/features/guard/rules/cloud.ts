import { isOneOf } from '../../../lib/shell/options';
import { requestOf } from '../../../lib/shell/programs/network';
import type { Run } from '../../../lib/shell/types';
import { SWITCHES } from '../patterns';

/** Tools for hosted resources share a grammar, `tool [group…] verb [name]`, so one reading serves them all. */

const TOOLS = [
  'gcloud gsutil az azd azcopy oci ibmcloud aliyun tccli openstack scw exo civo hcloud linode-cli vultr-cli doctl',
  'heroku fly flyctl vercel netlify wrangler railway render firebase supabase amplify eb copilot cf kamal',
  'pulumi cdk aws-cdk cdktf sam serverless sls sst chalice zappa vagrant nomad consul vault waypoint',
  'kops kind k3d minikube colima multipass lxc incus helmfile skaffold argocd flux velero kapp rosa kn ddev lando',
  'turso pscale neon neonctl atlas databricks influx confluent rpk cbt etcdctl rabbitmqadmin s3cmd s5cmd mc rclone b2',
].join(' ');
/** Program names that suggest a cloud tool, except for those that manage only this machine. */
const LIKE_A_TOOL = /^(?!(?:system|launch|journal|sys|sim|cri|login|supervisor|kube|bluetooth)ctl$)[a-z\d]+ctl$/;

/** With any other word joined to it, it is more likely a name, such as that of a function `delete-user`. */
const DESTROYS =
  /(?:^|:|^permanent-)(?:delete|destroy|terminate|purge|teardown)(?:$|[_-](?:all|batch|queue|vhost|bucket|table)$)|^(?:Delete|Terminate)[A-Z]/;
const REMOVES = /(?:^|:)(?:rm|rb|del|remove|drop)$/;
/** After another verb, a word is a name. */
const OTHER_VERB =
  /(?:^|:)(?:list|ls|get|show|describe|read|tail|find|search|status|info|inspect|view|cat|create|add|new|set|put|update|up|apply|call|invoke|execute|exec|ssh|cp|copy|publish|query|init|open|help|build|synth|diff|serve|start|restart|select|output)$/;
/** These are groups in gcloud, and verbs elsewhere. */
const VERB_OR_GROUP = 'run deploy logs';
/** Groups that hold the tool's own settings and plugins, or things that come back by themselves. */
const LOCAL_GROUP =
  /^(?:config|configurations?|contexts?|profiles?|plugins?|extensions?|components|addons?|alias|auth|cache|images?|box)(?::|$)/;
const TAKES_NO_VALUE = `${SWITCHES} -q -y -m -r`;

export function destroysResource({ program, args }: Run): boolean {
  const isListed = isOneOf(program, TOOLS);
  if (!isListed && !LIKE_A_TOOL.test(program)) return false;
  const isValue = (at: number): boolean =>
    /^-[^=]+$/.test(args[at - 1] ?? '') && !isOneOf(args[at - 1], TAKES_NO_VALUE);
  const words = args.filter((word, at) => word[0] !== '-' && !isValue(at));
  if (LOCAL_GROUP.test(words[0] ?? '') && !isOneOf(program, 'heroku vault az')) return false;
  for (const [at, word] of words.entries()) {
    if (DESTROYS.test(word) || (isListed && REMOVES.test(word) && !/^(?:extension|config)$/.test(words[at - 1] ?? '')))
      return true;
    const isGroup = program === 'gcloud' && (at === 0 || word === 'logs');
    if (OTHER_VERB.test(word) || (isOneOf(word, VERB_OR_GROUP) && !isGroup)) return false;
  }
  return false;
}

/** `terraform apply` of a plan that the same command made with `-destroy`. */
export const appliesDestroyPlan = ({ program, args, files = [] }: Run): boolean =>
  isOneOf(program, 'terraform tofu') && args.includes('apply') && files.includes('-destroy');

const URL_PARTS = /^(?:https?:\/\/)?(?:[^/@]*@)?([^/:?]*)(?::(\d+))?([^?#]*)/;
const LOCAL_HOST = /^(?:localhost|127\.|0\.0\.0\.0|\[|[^.]*$)|\.(?:local|localhost|test)$/;
/** Elasticsearch, CouchDB, Qdrant, Meilisearch, Typesense and Solr. */
const STORE_PORTS = '9200 9243 5984 6333 7700 8108 8983';
const WHOLE_INDEX = /^(?:\/(?:indexes|collections))?\/(?:_all|[^_/][^/]*)\/?$/;
const RESOURCE =
  /\/(?:droplets|instances|servers|machines|databases|clusters|buckets|b|volumes|snapshots|zones|dns_records|domains|namespaces|deployments|apps|sites|projects|resourcegroups|indexes|collections|tables|stacks|releases|repos\/[^/]+|git\/refs\/heads)\/[^/]+\/?$/i;

/** A DELETE of one record is how an API is tested. One of a whole index, or of a hosted resource, is not. */
export function requestDestroys(run: Run): 'infrastructure' | 'databases' | undefined {
  const request = requestOf(run);
  for (const url of request?.urls ?? []) {
    const [, host = '', port, path = ''] = URL_PARTS.exec(url) ?? [];
    if (path.endsWith('/_delete_by_query') && request?.body.includes('match_all')) return 'databases';
    if (request?.method !== 'DELETE') continue;
    const isStore = isOneOf(port, STORE_PORTS) || /elastic|opensearch/.test(host) || /^\/(?:_all|\*)$/.test(path);
    if (isStore && WHOLE_INDEX.test(path)) return 'databases';
    if (!LOCAL_HOST.test(host) && (RESOURCE.test(path) || /\bprod(?:uction)?\b/.test(host))) return 'infrastructure';
  }
  return undefined;
}

/** The cmdlets of Azure, AWS, Google Cloud, Hyper-V and Active Directory, and a tree of the registry. */
export const cmdletDestroys = ({ program, args }: Run): boolean =>
  /^remove-(?:az|s3|ec2|rds|ddb|cfn|eks|gcs|gce|vm$|ad(?:user|group|object))/.test(program) ||
  (isOneOf(program, 'remove-item ri rm reg') &&
    args.some((word) => /^HK(?:LM|CU|CR|EY_\w+):?[\\/]/i.test(word)) &&
    args.some((word) => /^(?:-r\w*|delete)$/i.test(word)));
