# shellcheck shell=bash
# Finds Java and starts jlnetctl.jar on it, for the launchers of a source tree and of a package to source.

fail() {
  echo "jlnetctl: $*" >&2
  exit 1
}

# Sets java to a JVM that is new enough, and java_home to its folder.
find_java() {
  local advice="install Java 17 or later, or set JAVA_HOME to it" named=${JAVA_HOME:+$JAVA_HOME/bin/}java about=
  if ! java=$(type -P "$named") || [[ ! -x $java ]]; then
    fail "cannot find $named; $advice"
  fi
  java_home=$(readlink -f "$java")
  java_home=${java_home%/bin/java}
  # `java -version` takes a third as long as a command, so it runs only for wrappers, which have no release file.
  [[ ! -r $java_home/release ]] || about=$(<"$java_home/release")
  [[ $about == *JAVA_VERSION=* ]] || about=$("$java" -version 2>&1 </dev/null) || true
  [[ $about =~ (JAVA_VERSION=|version\ )\"(1\.)?([0-9]+) ]] || fail "$java does not tell its version; $advice"
  ((BASH_REMATCH[3] >= 17)) || fail "$java is Java ${BASH_REMATCH[3]}; $advice"
}

# choose_options WORD...: sets options to the JVM's options for that command line.
choose_options() {
  local word extra
  # Most commands are too short to gain from the optimising compiler. serve and selftest need it.
  options=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData)
  for word; do
    [[ $word != serve && $word != selftest ]] || options=()
  done
  [[ ${0##*/} != lnetctl && ${0##*/} != lctl ]] || options+=("-Djlnet.name=${0##*/}")
  read -ra extra <<<"${JLNET_JAVA_OPTS:-}"
  options+=(--enable-native-access=ALL-UNNAMED "${extra[@]}")
}
