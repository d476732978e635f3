#!/usr/bin/env bash
# Usage: list-unsupported-names.sh TOOLKIT_INCLUDE_FOLDER > unsupported-names.txt
# Lists the names that a real toolkit's headers declare and include/ does not. The driver says
# "unsupported" when the compiler misses one of them, and leaves other names as compile errors.
set -euo pipefail
export LC_ALL=C
real=${1:?usage: list-unsupported-names.sh TOOLKIT_INCLUDE_FOLDER}
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
printf '#include <%s>\n' cuda_runtime.h cuda.h math_constants.h nccl.h >"$scratch/all.cu"
# Still in the headers, but an error for every GPU since Volta.
refused='__shfl(_up|_down|_xor)?|__ballot|__any|__all|any|all|ballot|reserved'
words() { grep -v '^# ' | grep -oE '\b[A-Za-z_][A-Za-z0-9_]*' | sort -u; }

g++ -E -dD -x c++ -D__CUDACC__ -I "$here/include" "$scratch/all.cu" | words >"$scratch/ours"
nvcc -E -arch=sm_90 -Xcompiler -dD -I "$real" "$scratch/all.cu" >"$scratch/real"
{
    words <"$scratch/real" | grep -E '^(cuda|cu|CU|nccl|NCCL|tex|surf|atomic|make_)[A-Z0-9_]|^CU[a-z]|^CUDA'
    # Functions that only kernels can call, the members of two structs, and the vector types.
    cat "$real"/{device,sm}_*.h "$real"/crt/{device,sm,math}_*.h |
        grep -E '^(extern|__[A-Z0-9_]+DECL__)' | grep -oE '\w+\(' | tr -d '('
    sed -n '/^struct .* cudaDeviceProp$/,/^};/p' "$real/driver_types.h" | grep -oE '\w+(\[\w+\])?;' | words
    words <"$real/vector_types.h" | grep -E '4_(16|32)a$'
    cat "$real"/cuda_{fp,bf}16.h | grep -E '^__CUDA_\w+_DECL__' | grep -oE '\b(__)?[a-z]\w+\(' | tr -d '(' |
        grep -v '^operator'
    # What toolkits before 12 had, and a few more.
    printf '%s\n' texture surface cudaBindTexture cudaBindTexture2D cudaBindTextureToArray \
        cudaUnbindTexture __half_raw __half2_raw cudaCreateChannelDescHalf __cluster_dims__
} | grep -E '^[A-Za-z_]' | grep -vxE "$refused" | sort -u | comm -23 - "$scratch/ours"
