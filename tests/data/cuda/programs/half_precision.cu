// Floats of 16 bits round as on a GPU.
#include "common.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <initializer_list>

__global__ void compute(half *out, float *wide) {
    half x = __float2half(threadIdx.x * 0.1f), third = __hdiv(half(1.f), half(3.f));
    half2 pair = __hfma2(__floats2half2_rn(0.1f, 70.f), __half2half2(x), make_half2(third, x));
    x += __shfl_down_sync(~0U, x, 1) * third;
    atomicAdd(out, half(1.f));
    if (threadIdx.x == 7) {
        out[1] = x > third ? -x : third;
        wide[0] = __low2float(pair), wide[1] = __high2float(pair);
        wide[2] = __bfloat162float(__float2bfloat16(3.14159f) * __float2bfloat16(1e30f));
    }
}

int main() {
    half *out = managed<half>(2);
    float *wide = managed<float>(3);
    compute<<<1, 32>>>(out, wide);
    finish();
    printf("%g %.8g %.8g %.8g %.8g\n", __half2float(out[0]), (float)out[1], wide[0], wide[1], wide[2]);
    for (float x : {0.f, -0.f, 3e-8f, 1e-6f, 6.1e-5f, 2049.f, 2051.f, 65519.f, 65520.f, -1e9f, 1e-40f})
        printf("%04x %04x %.8g\n", __half_as_ushort(__float2half(x)),
               __bfloat16_as_ushort(__float2bfloat16(x)), __half2float(__float2half(x)));
}
