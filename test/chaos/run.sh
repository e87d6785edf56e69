#!/bin/sh
# The real CLIs are installed, and cut off from the network, only for a run that asks for them.
case " $* " in
  *" --agents"*) exec sh test/lab/with-agents.sh bun test/chaos/main.ts "$@" ;;
esac
exec bun test/chaos/main.ts "$@"
