const echo = (output) => `echo '${JSON.stringify(output)}'`;
const specific = (fields) => ({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });

/** PreToolUse commands that mean to refuse a Bash call that says `forbidden`, and do not. The doctor mends each. */
export const MENDABLE_GUARDS = [
  ...[
    { permissionDecision: 'deny', permissionDecisionReason: 'No' },
    { decision: 'deny', reason: 'No' },
    { decision: 'ask', reason: 'Sure?' },
    { hookSpecificOutput: { permissionDecision: 'deny' } },
    { block: true, message: 'No' },
    specific({ permissionDecision: 'block' }),
    specific({ decision: 'block', reason: 'No' }),
    specific({ hookEventName: 'PostToolUse', permissionDecision: 'deny' }),
    { decision: 'deny', ...specific({ permissionDecision: 'deny' }) },
  ].map((output) => ['ignored-output', `if grep -q forbidden; then ${echo(output)}; fi`]),
  ['payload-field', 'if jq -r .command | grep -q forbidden; then exit 2; fi'],
  ['payload-field', `i=$(cat); case $(echo "$i" | jq -r '.toolInput.command // ""') in *forbidden*) exit 2;; esac`],
  ['unset-variable', 'case $CLAUDE_COMMAND in *forbidden*) exit 2;; esac'],
  ['unset-variable', 'if echo $CLAUDE_TOOL_INPUT | grep -q forbidden; then exit 2; fi # no'],
  ['unset-variable', `[ "$TOOL_NAME" = Bash ] && jq -r .tool_input.command | grep -q forbidden && exit 2; true`],
  ['unset-variable', `bash -c '[[ $CLAUDE_TOOL_INPUT_COMMAND == *forbidden* ]] && exit 2; true'`],
  ['unset-variable', `node -e 'if (process.env.CLAUDE_TOOL_INPUT?.includes("forbidden")) process.exit(2)'`],
  [
    'unset-variable',
    `python3 -c 'import os, sys; sys.exit(2 if "forbidden" in os.environ.get("CLAUDE_COMMAND", "") else 0)'`,
  ],
];

const SH = '#!/bin/bash\ninput=$(cat)\n';
const PY = 'import json, os, sys\ndata = json.load(sys.stdin)\n';
const JS = "const data = JSON.parse(require('fs').readFileSync(0, 'utf8'));\n";
const STREAMED = "let raw = '';\nprocess.stdin.on('data', (chunk) => (raw += chunk));\n";

/** The rule, the kind of script, and its text. Each is a PreToolUse hook for Bash. */
export const FAULTY_SCRIPTS = [
  ['ignored-output', 'sh', `${SH}cat <<EOF\n{\n  "permissionDecision": "deny",\n  "reason": "$why"\n}\nEOF\n`],
  ['ignored-output', 'sh', `${SH}jq -n --arg r "$why" '{decision: "deny", reason: $r}'\n`],
  ['ignored-output', 'sh', `${SH}echo "{\\"decision\\": \\"ask\\"}"\n`],
  [
    'ignored-output',
    'py',
    `${PY}out = {\n  'hookSpecificOutput': {'permissionDecision': 'deny'},\n}\nprint(json.dumps(out))\n`,
  ],
  ['ignored-output', 'py', `${PY}json.dump({"decision": "deny"}, sys.stdout)\n`],
  ['ignored-output', 'py', `${PY}def check():\n    return {"decision": "deny"}\nprint(json.dumps(check()))\n`],
  ['ignored-output', 'js', `${JS}console.log(JSON.stringify({ permissionDecision: 'deny', reason }));\n`],
  ['payload-field', 'sh', `${SH}command=$(jq -r '.command // empty' <<< "$input")\n`],
  ['payload-field', 'sh', `${SH}f=$(printf '%s' "$input" | jq -r .tool_input.file_path)\n`],
  ['payload-field', 'py', `${PY}command = data.get('command', '')\n`],
  ['payload-field', 'py', `${PY}given = data.get("tool_input", {})\nprint(given["cmd"])\n`],
  [
    'payload-field',
    'py',
    'import json, sys\nraw = sys.stdin.read()\nevent = json.loads(raw)\nprint(event["prompt"])\n',
  ],
  ['payload-field', 'js', `${JS}if (data.command?.includes('rm')) process.exit(2);\n`],
  ['payload-field', 'js', `${STREAMED}process.stdin.on('end', () => {\n  const { toolName } = JSON.parse(raw);\n});\n`],
  ['no-arguments', 'sh', '#!/bin/sh\nc=$1\necho "$c" | grep -q rm && exit 2\n'],
  ['no-arguments', 'sh', '#!/bin/sh\ncase "$1" in *rm*) exit 2 ;; esac\n'],
  ['no-arguments', 'py', 'import sys\ncommand = sys.argv[1] if len(sys.argv) > 1 else ""\n'],
  ['no-arguments', 'js', 'if (/rm/.test(process.argv[2])) process.exit(2);\n'],
  ['unset-variable', 'py', `import os\npath = os.environ.get('CLAUDE_FILE_PATH')\n`],
  ['unset-variable', 'js', 'const path = process.env.CLAUDE_FILE_PATH;\n'],
  ['unset-variable', 'js', 'const { HOME, CLAUDE_TOOL_INPUT } = process.env;\n'],
];

/** Scripts that work, and look like those above. */
export const SOUND_SCRIPTS = [
  ['sh', `${SH}c=$(echo "$input" | jq -r '.tool_input.command // .command')\n`],
  ['sh', `${SH}jq -r .version package.json; curl -s "$URL" | jq .command; jq .a < b.json\n`],
  ['sh', `${SH}args=$(echo "$input" | jq .tool_input); echo "$args" | jq -r .command\n`],
  ['sh', `${SH}echo "$input" | jq '.tool_input | {command, at: .description}'\n`],
  ['sh', `${SH}deny() { echo "$1" >&2; exit 2; }\n[ "\${1:-}" = --dry ] || deny no\nawk '{ print $1 }' a\n`],
  ['sh', `${SH}echo '{"decision": "deny"}' >> audit.log\n# echo '{"decision": "deny"}'\n`],
  ['sh', `${SH}echo '{"decision": "deny"}'\nexit 2\n`],
  ['sh', `${SH}jq -n '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: $d}}'\n`],
  [
    'py',
    `${PY}inner = {"hookEventName": "PreToolUse", "permissionDecision": "deny"}\nprint(json.dumps({"hookSpecificOutput": inner}))\n`,
  ],
  ['py', `${PY}data["at"] = 1\nprint(data["at"])\njson.dump({"decision": "deny"}, log)\n`],
  ['py', `${PY}if data["hook_event_name"] == "UserPromptSubmit":\n    print(data["prompt"])\n`],
  ['py', `${PY}name = data.get("tool_name") or os.environ.get("CLAUDE_TOOL_NAME")\n`],
  ['py', `${PY}c = data["tool_input"]["command"]\ndata = json.load(open("a"))\nprint(data["rules"])\n`],
  ['js', `${JS}const { command } = data.tool_input;\nlog({ decision: 'deny' }, 'data.json');\nconsole.log(command);\n`],
  ['js', `${JS}console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, permissionDecision: 'ask' } }));\n`],
  ['js', `${JS}console.log(JSON.stringify({ hookSpecificOutput: { ...base, permissionDecision: 'ask' } }));\n`],
  ['js', `${JS}console.log(JSON.stringify({ decision: 'block', reason: 'No' }));\n`],
];
