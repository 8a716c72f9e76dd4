#!/usr/bin/env bash
# with_tools.sh TOOL... -- COMMAND...: runs the command, or exits with 77, which is a skip, if a tool is missing.
# Tools are looked for now, not when the build was configured. With xvfb-run among them, the command gets a display.
set -euo pipefail

display=()
while [[ $1 != -- ]]; do
  if ! command -v "$1" >/dev/null; then
    echo "skipped: $1 is absent"
    exit 77
  fi
  [[ $1 != xvfb-run ]] || display=(xvfb-run --auto-servernum "--server-args=-screen 0 1600x1000x24")
  shift
done
shift
exec "${display[@]}" "$@"
