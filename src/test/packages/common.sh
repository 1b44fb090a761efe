# shellcheck shell=bash
# For the checks of the packages to source.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
unset JLNET_JAVA_OPTS JLNET_NO_BUILD JLNET_SOCKET XDG_RUNTIME_DIR

# shellcheck disable=SC2034
here=$(dirname "$(readlink -f "$0")")

fail() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# run STATUS COMMAND...: keeps all that it prints in `output`.
run() {
  local status=0
  output=$("${@:2}" 2>&1 </dev/null) || status=$?
  ((status == $1)) || fail "'${*:2}' ended with $status, not $1:"$'\n'"$output"
}

# expect PATTERN...: each matches a line of the output.
expect() {
  local pattern
  for pattern; do
    grep -qE -- "$pattern" <<<"$output" || fail "no line like '$pattern' in:"$'\n'"$output"
  done
}

refuse() {
  ! grep -E -- "$1" <<<"$output" >&2 || fail "a line is like '$1'"
}

# on_each_java COMMAND...: runs it with JAVA_HOME at Java 17, and at 25.
on_each_java() {
  local version release
  for version in 17 25; do
    release=$(grep -ls "^JAVA_VERSION=\"${version}[.\"]" /usr/lib/jvm/*/release | head -n 1) || true
    if [[ $release ]]; then
      JAVA_HOME=${release%/*} "$@"
    else
      echo "Skipped '$*' on Java $version: there is none under /usr/lib/jvm"
    fi
  done
}

# demo WHENCE LAUNCHER
demo() {
  run 0 "$2" demo
  expect 'The demo passed'
  refuse 'WARN|[Ww]arning|^\[[0-9.]+s\]'
  echo "The demo runs from $1 on $JAVA_HOME"
}

# isolate ARGUMENT...: starts this script again with processes, mounts, a network and a /run of its own.
isolate() {
  (($$ == 1)) || exec unshare --net --mount --pid --fork --mount-proc --kill-child "$0" "$@"
  mount -t tmpfs -o mode=755 none /run
  ip link set lo up
}
