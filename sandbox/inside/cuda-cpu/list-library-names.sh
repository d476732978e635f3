#!/usr/bin/env bash
# Usage: list-library-names.sh TOOLKIT_INCLUDE_FOLDER OLD_INCLUDE_FOLDER > library-names.txt
# Lists the words in the public headers of the libraries that are emulated in part. Any other name
# that is looked for in them is misspelt. The second folder has Thrust and CUB 1.x, as Debian 12's
# libthrust-dev and libcub-dev do, because later versions have dropped names.
set -euo pipefail
export LC_ALL=C
real=${1:?usage: list-library-names.sh TOOLKIT_INCLUDE_FOLDER OLD_INCLUDE_FOLDER}
old=${2:?usage: list-library-names.sh TOOLKIT_INCLUDE_FOLDER OLD_INCLUDE_FOLDER}
words() {
    cat "$@" | { g++ -fpreprocessed -dD -E -P -w -x c++ - 2>/dev/null || true; } |
        grep -oE '\b[A-Za-z][A-Za-z0-9_]+'
}
{
    words "$real"/cu{blas,rand}*.h | grep -iE '^cu(blas|rand)' | grep -viE '_(64|v2)$|^cublaslt'
    for folder in "$real/cccl" "$old"; do
        words "$folder"/thrust/{.,iterator,random,system,mr}/*.h | grep '^[a-z]'
        words "$folder"/cub/{.,block,device,warp,thread,iterator,grid}/*.cuh | grep '^[A-Z]'
    done
    words "$real"/cooperative_groups{.h,/*.h,/details/*.h} | grep '^[a-z]'
} | sort -u
