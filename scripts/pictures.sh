#!/usr/bin/env bash
# Makes the manual's pictures and its table of settings afresh, from the built programs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build/pinion settings >docs/settings.md
xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24" build/pinion_editor_tests --screenshots "$work"
build/pinion example hawk -o "$work/hawk.pinion"
for seconds in 0 0.9 2; do
  for view in top side back; do
    build/pinion render "$work/hawk.pinion" --clip fold --time $seconds --view $view --size 560x340 -o "$work/fold_${seconds}_$view.png"
    folds+=("$work/fold_${seconds}_$view.png")
  done
done
montage "${folds[@]}" -tile 3x -geometry +2+2 -quality 88 docs/pictures/fold.jpg
for seconds in 0 0.133 0.3; do
  build/pinion render "$work/hawk.pinion" --clip flap --time $seconds --size 560x380 -o "$work/flap_$seconds.png"
  flaps+=("$work/flap_$seconds.png")
done
montage "${flaps[@]}" -tile 3x -geometry +2+2 -quality 88 docs/pictures/flap.jpg
mogrify -path docs/pictures -format jpg -quality 90 -sampling-factor 1x1 "$work"/editor_*.png
