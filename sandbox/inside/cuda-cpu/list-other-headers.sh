#!/usr/bin/env bash
# Usage: list-other-headers.sh TOOLKIT_INCLUDE_FOLDER > other-headers.txt
# Lists the headers of a real toolkit that programs include and include/ lacks. The driver writes a
# stand-in for each.
set -euo pipefail
export LC_ALL=C
real=${1:?usage: list-other-headers.sh TOOLKIT_INCLUDE_FOLDER}
ours=$(cd "$(dirname "$0")/include" && printf '%s\n' *.h)
{
    cd "$real"
    printf '%s\n' *.h cooperative_groups/*.h nvtx3/nvToolsExt*.h nvtx3/nvtx3.hpp nv/target
    cd cccl
    printf '%s\n' thrust/*.h thrust/{iterator,random}/*.h thrust/system/cuda/{error,execution_policy}.h
    echo thrust/detail/type_traits.h
    printf '%s\n' cub/*.cuh cub/{block,device,warp}/*.cuh cuda/{atomic,barrier,functional,pipeline}
    # What toolkits before 13 had, and parts that are installed separately.
    printf '%s\n' nvToolsExt.h nvToolsExtCuda.h nvToolsExtCudaRt.h cuda_texture_types.h nvml.h \
        cuda_surface_types.h texture_fetch_functions.h surface_functions.h
} | grep -vE '^(generated_|cupti_|cudnn_|nvperf_)|Typedefs' | sort -u | comm -23 - <(echo "$ours")
