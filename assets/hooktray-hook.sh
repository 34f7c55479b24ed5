#!/usr/bin/env bash
# Relays one Claude Code hook event to Hooktray: to the running app, or else to the same engine, run once.
# Hooktray rewrites this file when it starts. It must work in bash 3.2, which macOS ships.
runtime=@RUNTIME@
entry=@ENTRY@

exec 2>/dev/null
trap '' PIPE
event=$1
data=${0%/*}

# An ordinary payload is read without starting a process. Old bash has no -N, and reads everything with cat.
payload=
if ((BASH_VERSINFO[0] < 5)) || LC_ALL=C IFS= read -r -N 32768 payload; then payload+=$(cat); fi

delivery=$$-$RANDOM$RANDOM$RANDOM
environment=()
for name in @VARIABLES@; do environment+=("$name=${!name}"); done

send() { printf '%s\0' "$event" "$delivery" "${environment[@]}" '' "$payload"; }

# A reply is complete only as a whole line that starts with "ok".
finish_with_reply() {
  LC_ALL=C read -r "$@" status reply && [ "$status" = ok ] || return
  [ -z "$reply" ] || printf '%s\n' "$reply"
  exit 0
}

# Each end proves its secret before the payload moves, so a stranger on a stale port learns nothing.
if read -r port our_secret their_secret <"$data/endpoint" &&
  exec 3<>"/dev/tcp/127.0.0.1/$port" &&
  printf '%s\n' "$our_secret" >&3 &&
  read -r -t 2 proof <&3 && [ "$proof" = "$their_secret" ]; then
  if [ "$event" = PermissionRequest ]; then
    send >&3 && finish_with_reply <&3
    exit 0
  fi
  send >&3 && finish_with_reply -t @WAIT_SECONDS@ <&3
fi
exec 3>&-

[ -x "$runtime" ] || runtime=$(command -v node)
if [ -f "$entry" ] && [ -n "$runtime" ]; then
  finish_with_reply < <(send | ELECTRON_RUN_AS_NODE=1 NODE_OPTIONS='' "$runtime" "$entry" "$data")
fi

# Only these events are sure to show a message. The folder's creation succeeds once per session.
case $event in SessionStart | UserPromptSubmit | PreToolUse) ;; *) exit 0 ;; esac
[[ $payload =~ \"session_id\":\ *\"([A-Za-z0-9_-]{1,64})\" ]]
umask 077
if mkdir -p "$data/warned" && mkdir "$data/warned/session-${BASH_REMATCH[1]}"; then
  echo '{"systemMessage":"Hooktray cannot run: it was moved, removed or damaged. This session has no guard, backups or log. Start Hooktray once to repair it, or delete its data folder to silence this."}'
fi
exit 0
