// Floats of 16 bits. Each operation is done in double and rounded once.
#pragma once

#include "../cuda_runtime.h"

// The real headers bring these in unasked.
#include <assert.h>
#include <cstring>

namespace pargrade_cuda {

template <int fraction_bits> struct Half {
    static constexpr int least_exponent = 2 - (1 << (14 - fraction_bits));
    static constexpr unsigned infinity = 0x7fff >> fraction_bits << fraction_bits;
    unsigned short bits;

    // cppcheck-suppress uninitMemberVar ; shared memory runs no constructors
    Half() = default;
    PARGRADE_INLINE Half(double value) : bits(encode(value)) {}
    PARGRADE_INLINE operator float() const {
        return decode(bits);
    }

    static unsigned short encode(double value) {
        double size = __builtin_fabs(value);
        unsigned sign = __builtin_signbit(value) ? 0x8000 : 0;
        if (value != value || size > 1e39)
            return value != value ? 0x7fff : sign | infinity;
        int exponent = size > 0 && __builtin_ilogb(size) > least_exponent ? __builtin_ilogb(size)
                                                                          : least_exponent;
        unsigned magnitude =
            ((exponent - least_exponent) << fraction_bits) +
            (unsigned)__builtin_rint(__builtin_ldexp(size, fraction_bits - exponent));
        return sign | (magnitude < infinity ? magnitude : infinity);
    }
    static float decode(unsigned bits) {
        unsigned exponent = (bits & 0x7fff) >> fraction_bits,
                 fraction = bits & ((1 << fraction_bits) - 1);
        float size = (bits & infinity) == infinity
                         ? (fraction ? __builtin_nanf("") : __builtin_inff())
                         : __builtin_ldexpf(exponent ? fraction | 1 << fraction_bits : fraction,
                                            least_exponent - fraction_bits +
                                                (exponent ? (int)exponent - 1 : 0));
        return bits & 0x8000 ? -size : size;
    }
    static PARGRADE_INLINE Half with_bits(unsigned short bits) {
        Half made;
        made.bits = bits;
        return made;
    }
};

template <int fraction_bits> struct alignas(4) HalfPair {
    Half<fraction_bits> x, y;

    HalfPair() = default;
    PARGRADE_INLINE HalfPair(Half<fraction_bits> low, Half<fraction_bits> high) : x(low), y(high) {}
};

} // namespace pargrade_cuda

#define PARGRADE_HALF template <int n> PARGRADE_INLINE
#define PARGRADE_H pargrade_cuda::Half<n>
#define PARGRADE_H2 pargrade_cuda::HalfPair<n>

#define PARGRADE_HALF_BINARY(name, result)                                                         \
    PARGRADE_HALF PARGRADE_H name(PARGRADE_H left, PARGRADE_H right) {                             \
        double x = (float)left, y = (float)right;                                                  \
        return result;                                                                             \
    }
#define PARGRADE_HALF_PAIRWISE(pair_name, name)                                                    \
    PARGRADE_HALF PARGRADE_H2 pair_name(PARGRADE_H2 left, PARGRADE_H2 right) {                     \
        return {name(left.x, right.x), name(left.y, right.y)};                                     \
    }
#define PARGRADE_HALF_ARITHMETIC(name, pair_name, sign)                                            \
    PARGRADE_HALF_BINARY(name, x sign y)                                                           \
    PARGRADE_HALF_PAIRWISE(pair_name, name)                                                        \
    namespace pargrade_cuda {                                                                      \
    PARGRADE_HALF_BINARY(operator sign, x sign y)                                                  \
    PARGRADE_HALF_PAIRWISE(operator sign, name)                                                    \
    template <int n, class T>                                                                      \
    PARGRADE_INLINE PARGRADE_H &operator sign##=(PARGRADE_H &left, T right) {                      \
        return left = name(left, PARGRADE_H(right));                                               \
    }                                                                                              \
    PARGRADE_HALF PARGRADE_H2 &operator sign##=(PARGRADE_H2 &left, PARGRADE_H2 right) {            \
        return left = pair_name(left, right);                                                      \
    }                                                                                              \
    }
PARGRADE_HALF_ARITHMETIC(__hadd, __hadd2, +)
PARGRADE_HALF_ARITHMETIC(__hsub, __hsub2, -)
PARGRADE_HALF_ARITHMETIC(__hmul, __hmul2, *)
PARGRADE_HALF_ARITHMETIC(__hdiv, __h2div, /)
PARGRADE_HALF_BINARY(__hmin, __builtin_fmin(x, y))
PARGRADE_HALF_BINARY(__hmax, __builtin_fmax(x, y))
PARGRADE_HALF_PAIRWISE(__hmin2, __hmin)
PARGRADE_HALF_PAIRWISE(__hmax2, __hmax)

#define PARGRADE_HALF_COMPARISON(name, result)                                                     \
    PARGRADE_HALF bool name(PARGRADE_H x, PARGRADE_H y) {                                          \
        return result;                                                                             \
    }                                                                                              \
    PARGRADE_HALF_PAIRWISE(name##2, name)
PARGRADE_HALF_COMPARISON(__heq, x == y)
PARGRADE_HALF_COMPARISON(__hne, x<y || x> y)
PARGRADE_HALF_COMPARISON(__hlt, x < y)
PARGRADE_HALF_COMPARISON(__hle, x <= y)
PARGRADE_HALF_COMPARISON(__hgt, x > y)
PARGRADE_HALF_COMPARISON(__hge, x >= y)

#define PARGRADE_HALF_UNARY(name, pair_name, result)                                               \
    PARGRADE_HALF PARGRADE_H name(PARGRADE_H value) {                                              \
        double x = (float)value;                                                                   \
        return result;                                                                             \
    }                                                                                              \
    PARGRADE_HALF PARGRADE_H2 pair_name(PARGRADE_H2 pair) {                                        \
        return {name(pair.x), name(pair.y)};                                                       \
    }
#define PARGRADE_HALF_MATH(name) PARGRADE_HALF_UNARY(h##name, h2##name, __builtin_##name(x))
PARGRADE_HALF_UNARY(__hneg, __hneg2, -x)
PARGRADE_HALF_UNARY(__habs, __habs2, __builtin_fabs(x))
PARGRADE_HALF_UNARY(hrcp, h2rcp, 1 / x)
PARGRADE_HALF_UNARY(hrsqrt, h2rsqrt, 1 / __builtin_sqrt(x))
PARGRADE_HALF_MATH(sqrt)
PARGRADE_HALF_MATH(exp)
PARGRADE_HALF_MATH(exp2)
PARGRADE_HALF_MATH(log)
PARGRADE_HALF_MATH(log2)
PARGRADE_HALF_MATH(sin)
PARGRADE_HALF_MATH(cos)
PARGRADE_HALF_MATH(floor)
PARGRADE_HALF_MATH(ceil)
namespace pargrade_cuda {
PARGRADE_HALF_UNARY(operator-, operator-, -x)
}

PARGRADE_HALF PARGRADE_H __hfma(PARGRADE_H x, PARGRADE_H y, PARGRADE_H z) {
    return (double)(float)x * (float)y + (float)z;
}
PARGRADE_HALF PARGRADE_H2 __hfma2(PARGRADE_H2 a, PARGRADE_H2 b, PARGRADE_H2 c) {
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
PARGRADE_HALF bool __hisnan(PARGRADE_H x) {
    return x != x;
}
PARGRADE_HALF int __hisinf(PARGRADE_H x) {
    return __builtin_isinf_sign((float)x);
}
PARGRADE_HALF float __low2float(PARGRADE_H2 pair) {
    return pair.x;
}
PARGRADE_HALF float __high2float(PARGRADE_H2 pair) {
    return pair.y;
}

// The names that spell out the type, which is `half` or `bfloat16`.
#define PARGRADE_HALF_CONVERSIONS(name, H, H2)                                                     \
    PARGRADE_INLINE H __float2##name(float x) {                                                    \
        return x;                                                                                  \
    }                                                                                              \
    PARGRADE_INLINE H __float2##name##_rn(float x) {                                               \
        return x;                                                                                  \
    }                                                                                              \
    PARGRADE_INLINE H __double2##name(double x) {                                                  \
        return x;                                                                                  \
    }                                                                                              \
    PARGRADE_INLINE H __int2##name##_rn(int x) {                                                   \
        return x;                                                                                  \
    }                                                                                              \
    PARGRADE_INLINE float __##name##2float(H x) {                                                  \
        return x;                                                                                  \
    }                                                                                              \
    PARGRADE_INLINE unsigned short __##name##_as_ushort(H x) {                                     \
        return x.bits;                                                                             \
    }                                                                                              \
    PARGRADE_INLINE H __ushort_as_##name(unsigned short bits) {                                    \
        return H::with_bits(bits);                                                                 \
    }                                                                                              \
    PARGRADE_INLINE H2 make_##name##2(H x, H y) {                                                  \
        return {x, y};                                                                             \
    }                                                                                              \
    PARGRADE_INLINE H2 __halves2##name##2(H x, H y) {                                              \
        return {x, y};                                                                             \
    }                                                                                              \
    PARGRADE_INLINE H2 __##name##2##name##2(H x) {                                                 \
        return {x, x};                                                                             \
    }                                                                                              \
    PARGRADE_INLINE H2 __float2##name##2_rn(float x) {                                             \
        return {x, x};                                                                             \
    }                                                                                              \
    PARGRADE_INLINE H2 __floats2##name##2_rn(float x, float y) {                                   \
        return {x, y};                                                                             \
    }                                                                                              \
    PARGRADE_INLINE H2 __float22##name##2_rn(float2 pair) {                                        \
        return {pair.x, pair.y};                                                                   \
    }                                                                                              \
    PARGRADE_INLINE float2 __##name##22float2(H2 pair) {                                           \
        return {pair.x, pair.y};                                                                   \
    }                                                                                              \
    PARGRADE_INLINE H __low2##name(H2 pair) {                                                      \
        return pair.x;                                                                             \
    }                                                                                              \
    PARGRADE_INLINE H __high2##name(H2 pair) {                                                     \
        return pair.y;                                                                             \
    }                                                                                              \
    PARGRADE_HALF_IN_KERNELS(H, H2)

#ifdef __CUDACC__
#define PARGRADE_HALF_SHUFFLES(T)                                                                  \
    PARGRADE_SHUFFLE(__shfl_sync, T, int, lane_at)                                                 \
    PARGRADE_SHUFFLE(__shfl_up_sync, T, unsigned, lane_below)                                      \
    PARGRADE_SHUFFLE(__shfl_down_sync, T, unsigned, lane_above)                                    \
    PARGRADE_SHUFFLE(__shfl_xor_sync, T, int, lane_across)
#define PARGRADE_HALF_IN_KERNELS(H, H2)                                                            \
    PARGRADE_HALF_SHUFFLES(H)                                                                      \
    PARGRADE_HALF_SHUFFLES(H2)                                                                     \
    template <class = void> PARGRADE_INLINE H atomicAdd(H *address, H value) {                     \
        unsigned short seen = 0, assumed;                                                          \
        do                                                                                         \
            assumed = seen;                                                                        \
        while ((seen = atomicCAS(&address->bits, assumed,                                          \
                                 (H::with_bits(assumed) + value).bits)) != assumed);               \
        return H::with_bits(seen);                                                                 \
    }                                                                                              \
    template <class = void> PARGRADE_INLINE H2 atomicAdd(H2 *address, H2 value) {                  \
        return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};                 \
    }
#else
#define PARGRADE_HALF_IN_KERNELS(H, H2)
#endif
