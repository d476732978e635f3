// float4, make_float4 and their kin, with the alignment that they have on a GPU.
#pragma once

#define PARGRADE_ALIGNED(T, count)                                                                 \
    __attribute__((aligned(sizeof(T) * (count) < 16 ? sizeof(T) * (count) : 16)))

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define PARGRADE_VECTOR(name, alignment, fields, parameters, ...)                                  \
    typedef struct alignment name {                                                                \
        fields __VA_ARGS__;                                                                        \
    } name;                                                                                        \
    static inline name make_##name parameters {                                                    \
        name made = {__VA_ARGS__};                                                                 \
        return made;                                                                               \
    }

#define PARGRADE_VECTORS(name, T)                                                                  \
    PARGRADE_VECTOR(name##1, , T, (T x), x)                                                        \
    PARGRADE_VECTOR(name##2, PARGRADE_ALIGNED(T, 2), T, (T x, T y), x, y)                          \
    PARGRADE_VECTOR(name##3, , T, (T x, T y, T z), x, y, z)                                        \
    PARGRADE_VECTOR(name##4, PARGRADE_ALIGNED(T, 4), T, (T x, T y, T z, T w), x, y, z, w)
// NOLINTEND(bugprone-macro-parentheses)

PARGRADE_VECTORS(char, signed char)
PARGRADE_VECTORS(uchar, unsigned char)
PARGRADE_VECTORS(short, short)
PARGRADE_VECTORS(ushort, unsigned short)
PARGRADE_VECTORS(int, int)
PARGRADE_VECTORS(uint, unsigned)
PARGRADE_VECTORS(long, long)
PARGRADE_VECTORS(ulong, unsigned long)
PARGRADE_VECTORS(longlong, long long)
PARGRADE_VECTORS(ulonglong, unsigned long long)
PARGRADE_VECTORS(float, float)
PARGRADE_VECTORS(double, double)

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth) {}
    constexpr dim3(uint3 from) : x(from.x), y(from.y), z(from.z) {}
    constexpr operator uint3() const {
        return uint3{x, y, z};
    }
#endif
} dim3;
