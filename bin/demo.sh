#!/bin/sh
# Drives the demo agent, on a tmux server and a state folder of its own.
set -eu
PATH="$(cd "$(dirname "$0")/../dist" && pwd):$PATH"
scratch=$(mktemp -d)
export CAO_STATE_DIR="$scratch/state" XDG_STATE_HOME="$scratch" CAO_TMUX_SOCKET="$scratch/tmux"
trap 'cao shutdown --all 2>/dev/null; rm -rf "$scratch"' EXIT

show() {
  printf '\n$ %s\n' "$1"
  eval "$1"
}

show 'cao launch --provider demo --name dev --auto-approve --headless'
show 'cao send dev "Hello, agent"'
show 'cao status'
show 'cao shutdown dev'

cat <<TEXT

That agent was a script. With a real one, in a repository of yours:

  export PATH="${PATH%%:*}:\$PATH"
  cao launch --provider claude_code --name dev --auto-approve --headless
  cao send dev "What does this project do?"
  cao status
  cao shutdown dev

--auto-approve lets the agent run commands unasked; with --ask it asks first. \`cao launch --help\` lists the providers.
TEXT
