// CUDA on the CPU. C and C++ files get the types and the host's calls; .cu files also get what
// kernels use.
#pragma once
#ifdef __NVCC__
#pragma GCC system_header
#endif

#define CUDART_VERSION 13000
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define __CUDA_RUNTIME_API_H__
#define __VECTOR_TYPES_H__
#define CUDARTAPI
#define CUDART_CB

#ifdef __CUDACC__
// These survive preprocessing, so that the rewriter sees them.
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#else
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif
#define __forceinline__ inline
#define __inline_hint__
#define __maxnreg__(count)
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

// Inlined even when nothing else is, so that a call is laid to the line that made it.
#define PARGRADE_INLINE inline __attribute__((always_inline))

#include <limits.h>

#include "pargrade/api.h"
#include "pargrade/graphs.h"
#include "pargrade/textures.h"

#ifdef __cplusplus
#include "pargrade/api_overloads.hpp"
#endif

#ifdef __CUDACC__
#include "pargrade/redirect_device.hpp"

// nvcc brings these in unasked.
#include <assert.h>
#include <ctype.h>
#include <limits>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <type_traits>

#include "pargrade/atomics.hpp"
#include "pargrade/intrinsics.hpp"
#include "pargrade/language.hpp"
#include "pargrade/math.hpp"
#include "pargrade/texture_fetch.hpp"
#include "pargrade/warp.hpp"
#endif
