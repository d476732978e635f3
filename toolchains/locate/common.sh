# shellcheck shell=bash
# What the scripts beside this one share. docs/toolchains.md lists the lines that they may print.

frameworks=${PARGRADE_FRAMEWORKS:-/opt/pargrade}

missing() {
    echo "missing $*"
    exit 0
}

# Ends the script if PARGRADE_FRAMEWORKS says to use none.
need_frameworks() {
    [[ $frameworks != none ]] || missing "$1 is turned off by PARGRADE_FRAMEWORKS=none"
    frameworks=$(realpath --canonicalize-missing "$frameworks")
}

# Each PROGRAM on PATH, and then the system's.
candidates() {
    type -ap "$1" | grep '^/' || true
    [[ ! -x /usr/bin/$1 ]] || echo "/usr/bin/$1"
}
