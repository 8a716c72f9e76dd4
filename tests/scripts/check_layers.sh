#!/usr/bin/env bash
# With the cmake $1: a folder of rig/ that includes one above it fails to build, and one below it builds.
set -euo pipefail
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir -p cmake rig/{low,high}
cp "$project"/cmake/{Layers,CheckIncludes}.cmake cmake
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Layers CXX)
include(cmake/Layers.cmake)
function(pinion_configure target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
endfunction()
foreach(library pinion_core pinion_resources nlohmann_json::nlohmann_json)
  add_library(${library} INTERFACE IMPORTED)
endforeach()
add_subdirectory(rig)
END
printf 'pinion_layer(low)\npinion_layer(high USES low)\n' >rig/CMakeLists.txt
touch rig/low/low.{h,cpp} rig/high/high.h
echo '#include "rig/low/low.h"' >rig/high/high.cpp
"$1" -S . -B build
"$1" --build build

echo '#include "rig/high/high.h"' >rig/low/upwards.cpp
if "$1" --build build >log 2>&1; then exit 1; fi
grep -F 'rig/high/high.h' log
