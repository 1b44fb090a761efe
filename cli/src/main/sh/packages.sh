# shellcheck shell=bash
# Finds and installs system packages, for the project's scripts to source.
#
# A need is written PROBE:DEBIAN_PACKAGE[:RPM_PACKAGE]. The probe is a command's name, or a path
# that may hold wildcards.

# shellcheck disable=SC2034
shim_needs=(gcc:gcc make:make /usr/include/stdio.h:libc6-dev:glibc-devel
  /usr/include/infiniband/verbs.h:libibverbs-dev:rdma-core-devel
  /usr/include/rdma/rdma_cma.h:librdmacm-dev:rdma-core-devel)

# lacking_packages NEED...: prints the packages of the needs that are not met.
lacking_packages() {
  local need probe debian rpm
  for need; do
    IFS=: read -r probe debian rpm <<<"$need"
    if [[ $probe == /* ]]; then
      compgen -G "$probe" >/dev/null && continue
    else
      PATH=$PATH:/usr/sbin:/sbin command -v "$probe" >/dev/null && continue
    fi
    if command -v apt-get >/dev/null; then echo "$debian"; else echo "${rpm:-$debian}"; fi
  done
}

# as_root COMMAND...: asks for a password only where someone can type it.
as_root() {
  if ((EUID == 0)); then
    "$@"
  elif ! command -v sudo >/dev/null; then
    echo "this needs root, and there is no sudo" >&2
    return 1
  elif [[ -t 0 ]]; then
    sudo "$@"
  else
    sudo -n "$@"
  fi
}

# install_packages PURPOSE NEED...: installs what is lacking, and says so on stderr.
install_packages() {
  local purpose=$1 packages output
  shift
  mapfile -t packages < <(lacking_packages "$@" | sort -u)
  ((${#packages[@]})) || return 0
  echo "Installing $purpose: ${packages[*]}" >&2
  if command -v apt-get >/dev/null; then
    # One unreachable source fails the update, while the others may still serve.
    output=$(as_root sh -c 'apt-get update -qq
      DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"' sh "${packages[@]}" 2>&1) &&
      return
  elif command -v dnf >/dev/null; then
    output=$(as_root dnf install -q -y "${packages[@]}" 2>&1) && return
  else
    output="there is neither apt-get nor dnf"
  fi
  echo "Cannot install ${packages[*]}: $(tail -n 5 <<<"$output")" >&2
  return 1
}
