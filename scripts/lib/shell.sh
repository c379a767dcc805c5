# shellcheck shell=bash
# What every script needs. Written for bash 3.2 and BSD tools, which macOS ships.

set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cd "$ROOT"

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

# Prints a command, then runs it.
step() {
  say "$*"
  "$@"
}

# usage ARGUMENT: prints the comment that opens the running script, and exits.
usage() {
  sed -n -e '1d' -e '/^#/!q' -e 's/^# \{0,1\}//p' "$ROOT/scripts/${0##*/}"
  case $1 in
    -h | --help) exit 0 ;;
    *) fail "unknown argument: $1" ;;
  esac
}

# within SECONDS COMMAND...: runs a command that may wait for the network, and ends it and its children if it is late.
# It gets no input, so it cannot wait at a prompt, and its output goes to standard error.
within() {
  local limit=$1 deadline=$((SECONDS + $1)) group status=0
  shift
  set -m
  "$@" </dev/null >&2 &
  group=$!
  set +m
  trap 'kill -- "-$group" 2>/dev/null; exit 130' INT TERM HUP
  while kill -0 "$group" 2>/dev/null; do
    if [ "$SECONDS" -ge "$deadline" ]; then
      say "No result after $limit seconds: $*"
      kill -KILL -- "-$group" 2>/dev/null || true
      break
    fi
    sleep 0.05
  done
  wait "$group" 2>/dev/null || status=$?
  trap - INT TERM HUP
  return "$status"
}

# The first version number that a program prints, or nothing if it does not run.
version_of() {
  local printed
  # shellcheck disable=SC2016 # The inner shell expands it.
  printed=$(within 120 sh -c '"$0" --version 2>/dev/null' "$1" 2>&1) || return 0
  if [[ $printed =~ [0-9]+(\.[0-9]+)* ]]; then echo "${BASH_REMATCH[0]}"; fi
}

# has_version PROGRAM MINIMUM
has_version() {
  local found
  has "$1" && found=$(version_of "$1") && [ -n "$found" ] || return 1
  [ "$(printf '%s\n' "$2" "$found" | sort -t. -k1,1n -k2,2n -k3,3n | head -n 1)" = "$2" ]
}

sha256_of() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -d' ' -f1
}
