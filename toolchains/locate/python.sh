#!/usr/bin/env bash
# Usage: python.sh [ENVIRONMENT MODULE [--gpu]]
# Describes the first python3 that has MODULE: that of the frameworks' ENVIRONMENT, else one on PATH.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=toolchains/locate/common.sh
source "$here/common.sh"

pythons=()
if (($#)); then
    need_frameworks "$2"
    pythons=("$frameworks/$1/bin/python3")
    shift
fi
mapfile -t -O "${#pythons[@]}" pythons < <(candidates python3)
for python in "${pythons[@]}"; do
    if description=$("$python" -B "$here/describe_python.py" "$@" 2>/dev/null); then
        echo "$description"
        exit 0
    fi
done
(($#)) || missing "Python 3.8 or later is not installed"
missing "no python3 in $frameworks or on PATH has $1${2:+ with CUDA}"
