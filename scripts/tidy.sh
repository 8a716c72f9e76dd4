#!/usr/bin/env bash
# Runs clang-tidy on the sources of one folder, unless they have passed before with the same headers and rules.
# They go in as one unit, because most of clang-tidy's time is spent in the libraries' headers. If that fails, as it
# does when two files use one private name, each is linted alone, and that decides.
set -euo pipefail

readonly sources=("$1"/*.cpp)
readonly cache=${XDG_CACHE_HOME:-$HOME/.cache}/pinion/tidy

# The sources and the project's headers that they include, directly or not.
included() {
  local -A seen=()
  local waiting=("${sources[@]}") file header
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

# The last argument is the main file.
tidy() {
  local options=(--extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-error) other report
  for other in "${@:1:$#-1}"; do options+=(--extra-arg=-include --extra-arg="$PWD/$other"); done
  (($# == 1)) || options+=(--checks=-bugprone-suspicious-include)
  report=$(clang-tidy-19 --quiet -p build "${options[@]}" "${!#}" 2>&1) || {
    echo "$report"
    return 1
  }
}

key=$({ included | xargs cat .clang-tidy cmake/Toolchain.cmake; clang-tidy-19 --version; } | sha256sum | cut -c 1-40)
[[ -e $cache/$key ]] && exit 0
if ! together=$(tidy "${sources[@]}"); then
  echo "$1 is linted file by file, which is slower: $(grep -m 3 'error:' <<<"$together")" >&2
  for source in "${sources[@]}"; do tidy "$source" >&2; done
fi
mkdir -p "$cache"
touch "$cache/$key"
