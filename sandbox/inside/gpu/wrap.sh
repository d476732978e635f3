#!/bin/sh
# Usage: wrap.sh [COMPILER FLAG...]
# Writes wrappers.c, with a wrapper for each function of this machine's CUDA runtime and NCCL.
set -eu
here=$(dirname "$0")
gcc -fsyntax-only -w "$@" -aux-info prototypes -x c "$here/interface.inc"
gcc -fsyntax-only -w "$@" -aux-info per-thread-prototypes -DCUDA_API_PER_THREAD_DEFAULT_STREAM \
    -x c "$here/interface.inc"
awk -f "$here/wrap.awk" prototypes per-thread-prototypes >wrappers.c
