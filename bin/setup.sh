#!/bin/sh
# Installs what is missing, and builds. `npm run demo`, the tests and the benchmark all start here.
set -eu
cd "$(dirname "$0")/.."

install_tmux() {
  if command -v brew >/dev/null; then
    echo "tmux is missing. Installing it with: brew install tmux"
    brew install tmux
  elif command -v apt-get >/dev/null; then
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    echo "tmux is missing. Installing it with: ${sudo:+sudo }apt-get install tmux"
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq tmux >/dev/null
  else
    echo "tmux is missing, and so are apt and brew. Install tmux 3.2 or later, and run this again." >&2
    exit 1
  fi
}

command -v tmux >/dev/null || install_tmux
if [ ! -e node_modules/.package-lock.json ] || [ package-lock.json -nt node_modules/.package-lock.json ]; then
  echo "Installing the npm packages"
  npm ci --include=dev --no-audit --no-fund --loglevel=error
fi
sh bin/build.sh
