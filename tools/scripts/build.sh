# shellcheck shell=bash
# What tools/try, tools/test and tools/lint share. Source it with `root` set to the checkout.
: "${root:?}"

# The resolver and the tests run the built programs under other accounts.
umask 022

require_root() {
  ((EUID == 0)) && return
  echo "This needs root, to make network namespaces. Run: sudo $0 $*" >&2
  exit 1
}

# Under sudo, files that root made in the checkout would break its owner's next build.
as_owner() {
  if ((EUID == 0)) && [[ ${SUDO_UID:-0} != 0 && $(stat -c %u "$root") == "$SUDO_UID" ]]; then
    setpriv --reuid "$SUDO_UID" --regid "${SUDO_GID:?}" --init-groups --reset-env "$@"
  else
    "$@"
  fi
}

configure() {
  as_owner cmake -S "$root" --preset "$1" --log-level=WARNING >/dev/null
}

build() {
  [[ -f $root/build/$1/build.ninja ]] || configure "$1"
  as_owner cmake --build "$root/build/$1" --parallel "$(nproc)"
}
