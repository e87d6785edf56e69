#!/bin/sh
# Usage: with-tmux.sh VERSION COMMAND [ARG...]
# Installs that tmux from conda-forge into a cache, then runs COMMAND with it first on the PATH.
set -eu
if [ $# -lt 2 ]; then
  echo "Give a version of tmux and a command, as in: sh bin/with-tmux.sh 3.2a npm test" >&2
  exit 2
fi
version=$1
shift
# Not under HOME: some tests run tmux as another user.
cache=/var/tmp/cao-test-tmux-$(id -u)
prefix=$cache/$version

(umask 022 && mkdir -p "$cache")
if [ ! -O "$cache" ]; then
  echo "$cache belongs to another user. Have it removed, and run this again." >&2
  exit 1
fi
if [ ! -x "$prefix/alone/tmux" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is missing. Install it, or put a tmux $version first on the PATH and run the command itself." >&2
    exit 1
  fi
  echo "Installing tmux $version into $prefix" >&2
  (
    umask 022
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "tmux=$version" >&2
    # In a folder of its own, so that the programs installed with it hide none of the machine's.
    mkdir "$prefix/alone"
    ln -s ../bin/tmux "$prefix/alone/tmux"
  )
fi
PATH=$prefix/alone:$PATH
echo "Running on $(tmux -V)" >&2
exec "$@"
