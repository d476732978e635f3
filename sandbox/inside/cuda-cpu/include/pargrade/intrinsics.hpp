// Integer intrinsics, conversions and cache hints.
#pragma once

#include "warp.hpp"

inline int __popc(unsigned x) {
    return __builtin_popcount(x);
}
inline int __popcll(unsigned long long x) {
    return __builtin_popcountll(x);
}
inline int __clz(int x) {
    return x ? __builtin_clz(x) : 32;
}
inline int __clzll(long long x) {
    return x ? __builtin_clzll(x) : 64;
}
inline int __ffs(int x) {
    return __builtin_ffs(x);
}
inline int __ffsll(long long x) {
    return __builtin_ffsll(x);
}
inline unsigned long long __brevll(unsigned long long x) {
    unsigned long long reversed = 0;
    for (int bit = 0; bit < 64; bit++)
        reversed = reversed << 1 | (x >> bit & 1);
    return reversed;
}
inline unsigned __brev(unsigned x) {
    return __brevll(x) >> 32;
}
inline int __mulhi(int x, int y) {
    return (long long)x * y >> 32;
}
inline unsigned __umulhi(unsigned x, unsigned y) {
    return (unsigned long long)x * y >> 32;
}
inline long long __mul64hi(long long x, long long y) {
    return (__int128)x * y >> 64;
}
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return (unsigned __int128)x * y >> 64;
}
inline int __mul24(int x, int y) {
    return (long long)((int)((unsigned)x << 8) >> 8) * ((int)((unsigned)y << 8) >> 8);
}
inline unsigned __umul24(unsigned x, unsigned y) {
    return (x & 0xffffff) * (y & 0xffffff);
}
inline int __hadd(int x, int y) {
    return ((long long)x + y) >> 1;
}
inline unsigned __sad(int x, int y, unsigned sum) {
    return sum + (x > y ? (unsigned)x - y : (unsigned)y - x);
}
inline unsigned __usad(unsigned x, unsigned y, unsigned sum) {
    return sum + (x > y ? x - y : y - x);
}

#define PARGRADE_SAME_BITS(name, To, From)                                                         \
    inline To name(From x) {                                                                       \
        return pargrade_cuda::bits_as<To>(x);                                                      \
    }

PARGRADE_SAME_BITS(__float_as_int, int, float)
PARGRADE_SAME_BITS(__float_as_uint, unsigned, float)
PARGRADE_SAME_BITS(__int_as_float, float, int)
PARGRADE_SAME_BITS(__uint_as_float, float, unsigned)
PARGRADE_SAME_BITS(__double_as_longlong, long long, double)
PARGRADE_SAME_BITS(__longlong_as_double, double, long long)

inline int __double2hiint(double x) {
    return __double_as_longlong(x) >> 32;
}
inline int __double2loint(double x) {
    return __double_as_longlong(x);
}
inline double __hiloint2double(int high, int low) {
    return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

// A GPU's conversions saturate.
#define PARGRADE_ROUNDED(name, To, From, round, least, greatest)                                   \
    inline To name(From x) {                                                                       \
        double whole = round(x);                                                                   \
        return x != x                ? 0                                                           \
               : whole <= (least)    ? (least)                                                     \
               : whole >= (greatest) ? (greatest)                                                  \
                                     : (To)whole;                                                  \
    }
#define PARGRADE_ROUNDINGS(name, To, From, least, greatest)                                        \
    PARGRADE_ROUNDED(name##_rn, To, From, __builtin_rint, least, greatest)                         \
    PARGRADE_ROUNDED(name##_rz, To, From, __builtin_trunc, least, greatest)                        \
    PARGRADE_ROUNDED(name##_ru, To, From, __builtin_ceil, least, greatest)                         \
    PARGRADE_ROUNDED(name##_rd, To, From, __builtin_floor, least, greatest)

PARGRADE_ROUNDINGS(__float2int, int, float, INT_MIN, INT_MAX)
PARGRADE_ROUNDINGS(__float2uint, unsigned, float, 0, UINT_MAX)
PARGRADE_ROUNDINGS(__float2ll, long long, float, LLONG_MIN, LLONG_MAX)
PARGRADE_ROUNDINGS(__double2int, int, double, INT_MIN, INT_MAX)
PARGRADE_ROUNDINGS(__double2uint, unsigned, double, 0, UINT_MAX)
PARGRADE_ROUNDINGS(__double2ll, long long, double, LLONG_MIN, LLONG_MAX)

inline float __int2float_rn(int x) {
    return x;
}
inline float __uint2float_rn(unsigned x) {
    return x;
}
inline float __double2float_rn(double x) {
    return x;
}
inline double __int2double_rn(int x) {
    return x;
}

template <class T> PARGRADE_INLINE T __ldg(const T *address) {
    return *address;
}
