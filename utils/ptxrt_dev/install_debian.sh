#!/bin/sh
# install_debian.sh PACKAGE...: installs the missing packages, or prints the commands that would.
# It is a shell script because Python may be one of them.
exec >&2

if ! command -v dpkg-query >/dev/null; then
  echo "utils/dev: this is not Debian, so the like of these must be installed: $*"
  exit 0
fi

states=$(dpkg-query --show --showformat=' ${Package}=${db:Status-Status} ' "$@" 2>/dev/null)
missing=
for name; do
  case $states in
  *" $name=installed "*) ;;
  *) missing="$missing $name" ;;
  esac
done
[ -n "$missing" ] || exit 0

has_suite() {
  apt-get indextargets --no-release-info --format '$(RELEASE)' | grep -qx "$1"
}

give_up() {
  echo "utils/dev: $1. As root, run:"
  # debootstrap leaves this suite out. Which sources a machine trusts is for its owner to say.
  if has_suite bookworm && ! has_suite bookworm-security; then
    echo "  # LLVM 22 is in Debian's security suite, which is not among apt's sources."
    echo "  echo 'deb http://deb.debian.org/debian-security bookworm-security main' \\"
    echo "    > /etc/apt/sources.list.d/bookworm-security.list"
  fi
  echo "  apt-get update && apt-get install --no-install-recommends$missing"
  exit 2
}

as_root=
if [ "$(id -u)" != 0 ]; then
  command -v sudo >/dev/null || give_up "packages are missing, and there is no sudo"
  as_root=sudo
fi
echo "utils/dev: installing$missing"
# One shell, so that sudo asks once. An update also fails for a source that we do not need.
$as_root env DEBIAN_FRONTEND=noninteractive sh -c "apt-get -qq update
  apt-get -qq --yes -o Dpkg::Use-Pty=0 install --no-install-recommends$missing" ||
  give_up "cannot install them"
