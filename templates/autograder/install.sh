#!/usr/bin/env bash
# Usage: install.sh PREFIX
# Builds the pargrade.tar.gz beside this file into PREFIX, unless pargrade is there already. What
# that and the task need comes from the system's own apt sources; nothing else is downloaded.
set -euo pipefail

prefix=${1:?usage: install.sh PREFIX}
packages=(@PACKAGES@)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

tar -xzf "$(dirname "$0")/pargrade.tar.gz" -C "$scratch"
bash "$scratch/pargrade/scripts/setup" build
if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
    as_root apt-get -q update
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -y install --no-install-recommends \
        "${packages[@]}"
fi
if [[ ! -x $prefix/bin/pargrade ]]; then
    cmake -S "$scratch/pargrade" -B "$scratch/build" -G Ninja -DBUILD_TESTING=OFF \
        -DCMAKE_BUILD_TYPE=Release
    cmake --build "$scratch/build"
    cmake --install "$scratch/build" --prefix "$prefix" >/dev/null
fi
"$prefix/bin/pargrade" --version
