// The math functions that CUDA adds to those of the C library.
#pragma once

using std::isfinite;
using std::isinf;
using std::isnan;
using std::signbit;

// A template, so that a program's own function of the same name takes precedence.
#define PARGRADE_MATH template <class = void> inline

#define PARGRADE_MIN_MAX(T, Left, Right)                                                           \
    PARGRADE_MATH T min(Left x, Right y) {                                                         \
        return (T)y < (T)x || x != x ? (T)y : (T)x;                                                \
    }                                                                                              \
    PARGRADE_MATH T max(Left x, Right y) {                                                         \
        return (T)y > (T)x || x != x ? (T)y : (T)x;                                                \
    }
#define PARGRADE_MIN_MAX_MIXED(Wide, Narrow)                                                       \
    PARGRADE_MIN_MAX(Narrow, Narrow, Narrow)                                                       \
    PARGRADE_MIN_MAX(Wide, Wide, Wide)                                                             \
    PARGRADE_MIN_MAX(Wide, Wide, Narrow)                                                           \
    PARGRADE_MIN_MAX(Wide, Narrow, Wide)

PARGRADE_MIN_MAX_MIXED(unsigned, int)
PARGRADE_MIN_MAX_MIXED(unsigned long, long)
PARGRADE_MIN_MAX_MIXED(unsigned long long, long long)
PARGRADE_MIN_MAX_MIXED(double, float)

PARGRADE_MATH unsigned umin(unsigned x, unsigned y) {
    return min(x, y);
}
PARGRADE_MATH unsigned umax(unsigned x, unsigned y) {
    return max(x, y);
}
PARGRADE_MATH long long llmin(long long x, long long y) {
    return min(x, y);
}
PARGRADE_MATH long long llmax(long long x, long long y) {
    return max(x, y);
}

// name, namef, and name for float, from one formula in double.
#define PARGRADE_FORMULA(name, formula)                                                            \
    PARGRADE_MATH double name(double x) {                                                          \
        return formula;                                                                            \
    }                                                                                              \
    PARGRADE_MATH float name##f(float x) {                                                         \
        return name((double)x);                                                                    \
    }                                                                                              \
    template <class T, class = typename std::enable_if<std::is_same<T, float>::value>::type>       \
    inline float name(T x) {                                                                       \
        return name##f(x);                                                                         \
    }

PARGRADE_FORMULA(rsqrt, 1 / sqrt(x))
PARGRADE_FORMULA(rcbrt, 1 / cbrt(x))
PARGRADE_FORMULA(normcdf, erfc(-x *M_SQRT1_2) / 2)
#if !__GLIBC_PREREQ(2, 41)
PARGRADE_FORMULA(sinpi, x == rint(x) ? 0 * x : sin(M_PI * remainder(x, 2)))
PARGRADE_FORMULA(cospi, sinpi(0.5 - fabs(remainder(x, 2))))
#endif

PARGRADE_MATH void sincospi(double x, double *sine, double *cosine) {
    *sine = sinpi(x), *cosine = cospi(x);
}
PARGRADE_MATH void sincospif(float x, float *sine, float *cosine) {
    *sine = sinpif(x), *cosine = cospif(x);
}
PARGRADE_MATH void sincos(float x, float *sine, float *cosine) {
    sincosf(x, sine, cosine);
}
PARGRADE_MATH double rhypot(double x, double y) {
    return 1 / hypot(x, y);
}
PARGRADE_MATH float rhypotf(float x, float y) {
    return rhypot(x, y);
}
PARGRADE_MATH double norm3d(double x, double y, double z) {
    return hypot(hypot(x, y), z);
}
PARGRADE_MATH float norm3df(float x, float y, float z) {
    return norm3d(x, y, z);
}
PARGRADE_MATH double rnorm3d(double x, double y, double z) {
    return 1 / norm3d(x, y, z);
}
PARGRADE_MATH float rnorm3df(float x, float y, float z) {
    return rnorm3d(x, y, z);
}
PARGRADE_MATH float fdividef(float x, float y) {
    return x / y;
}

// The fast forms are the exact ones here. The C library declares these names without exporting
// them, so they are macros.
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf

inline float __fdividef(float x, float y) {
    return x / y;
}
inline float __saturatef(float x) {
    return x > 1 ? 1 : x > 0 ? x : 0;
}
inline float __frsqrt_rn(float x) {
    return rsqrtf(x);
}
inline float __fmaf_rn(float x, float y, float z) {
    return fmaf(x, y, z);
}
inline double __fma_rn(double x, double y, double z) {
    return fma(x, y, z);
}

#define PARGRADE_TO_NEAREST(prefix, T)                                                             \
    inline T prefix##add_rn(T x, T y) {                                                            \
        return x + y;                                                                              \
    }                                                                                              \
    inline T prefix##sub_rn(T x, T y) {                                                            \
        return x - y;                                                                              \
    }                                                                                              \
    inline T prefix##mul_rn(T x, T y) {                                                            \
        return x * y;                                                                              \
    }                                                                                              \
    inline T prefix##div_rn(T x, T y) {                                                            \
        return x / y;                                                                              \
    }                                                                                              \
    inline T prefix##rcp_rn(T x) {                                                                 \
        return 1 / x;                                                                              \
    }                                                                                              \
    inline T prefix##sqrt_rn(T x) {                                                                \
        return sqrt(x);                                                                            \
    }

PARGRADE_TO_NEAREST(__f, float)
PARGRADE_TO_NEAREST(__d, double)
