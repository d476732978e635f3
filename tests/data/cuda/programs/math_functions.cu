// The math functions and intrinsics, to the digits that both machines must agree on.
#include "common.h"

#include <math_constants.h>

__global__ void compute(double *reals, int *ints, float x, int k) {
    float sine, cosine;
    __sincosf(x, &sine, &cosine);
    double found[] = {
        sqrtf(x), rsqrtf(x), rsqrt(4.0 * x), cbrt(x), expf(x), __expf(x), log2f(x), __logf(x), powf(x, 2.5f),
        pow(x, 3), sine, cosine, tanhf(x), atan2f(x, 2), sinpif(x), cospi(1.0 * x), erff(x), normcdff(x),
        hypotf(x, 2), rhypotf(x, 2), norm3df(x, 2, 3), fmaf(x, x, 1), __fdividef(1, x), __saturatef(x),
        fminf(x, NAN), min(x, 1.0), max(x, 2.f), abs(-x), floorf(-x), rintf(2.5f), roundf(2.5f), fmodf(7, x),
        __fmul_rn(x, x), CUDART_PI_F};
    int whole[] = {
        __popc(k), __clz(k), __clz(0), __ffs(k), (int)__brev(k), __mul24(k, -k), __mulhi(k << 16, k << 16),
        (int)__sad(3, k, 1), min(k, -1), (int)min(1u, -1), abs(-k), __float2int_rn(2.5f), __float2int_ru(x),
        __float2int_rd(-x), __float2int_rz(x * 1e20f), __float_as_int(x), __double2hiint(x), !!isnan(sqrtf(-x)),
        !!isinf(CUDART_INF_F), __ldg(ints + 31)};
    memcpy(reals, found, sizeof found);
    memcpy(ints, whole, sizeof whole);
}

int main() {
    double *reals = managed<double>(34);
    int *ints = managed<int>(32);
    compute<<<1, 1>>>(reals, ints, 1.3f, 1000);
    finish();
    for (int i = 0; i < 34; i++)
        printf("%.4f%c", reals[i], i % 10 == 9 || i == 33 ? '\n' : ' ');
    show("ints", ints, 20);
    printf("%d %zu %zu %zu\n", max(1, 2), alignof(float4), alignof(int2), sizeof(uchar3));
}
