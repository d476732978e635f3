#pragma once
#pragma GCC system_header

#ifdef __cplusplus
extern "C++" {
#include "pargrade/half.hpp"

#define __CUDA_FP16_H__
typedef pargrade_cuda::Half<10> __half, half;
typedef pargrade_cuda::HalfPair<10> __half2, half2;
PARGRADE_HALF_CONVERSIONS(half, __half, __half2)
}
#endif
