#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image. If the reference does not pass here,
# the build fails, which is better than a class of incomplete scores.
set -euo pipefail

top=${AUTOGRADER_FOLDER:-/autograder}
bash "$top/source/install.sh" "$top/pargrade"
# This also draws the secret seed, and builds what all submissions share.
bash "$top/source/run_autograder" --verify
