#pragma once
#pragma GCC system_header

#include "cuda_fp16.h"

#ifdef __cplusplus
extern "C++" {
#define __CUDA_BF16_H__
typedef pargrade_cuda::Half<7> __nv_bfloat16, nv_bfloat16;
typedef pargrade_cuda::HalfPair<7> __nv_bfloat162, nv_bfloat162;
PARGRADE_HALF_CONVERSIONS(bfloat16, __nv_bfloat16, __nv_bfloat162)
}
#endif
