#!/usr/bin/env bash
# Runs clang-tidy on one source file, unless it has passed before with the same contents, headers and rules.
set -euo pipefail

readonly source=$1
readonly cache=${XDG_CACHE_HOME:-$HOME/.cache}/pinion/tidy

# The file and the project's headers that it includes, directly or not.
included() {
  local -A seen=(["$source"]=1)
  local waiting=("$source") file header
  while ((${#waiting[@]} > 0)); do
    file=${waiting[-1]}
    unset 'waiting[-1]'
    echo "$file"
    while read -r header; do
      [[ -n ${seen[$header]:-} ]] || waiting+=("$header")
      seen[$header]=1
    done < <(sed -n 's/^#include "\(.*\)"$/\1/p' "$file")
  done
}

key=$({ included | xargs cat .clang-tidy cmake/Toolchain.cmake; clang-tidy-19 --version; } | sha256sum | cut -c 1-40)
[[ -e $cache/$key ]] && exit 0
if ! report=$(clang-tidy-19 --quiet -p build --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-error "$source" 2>&1); then
  echo "$report" >&2
  exit 1
fi
mkdir -p "$cache"
touch "$cache/$key"
