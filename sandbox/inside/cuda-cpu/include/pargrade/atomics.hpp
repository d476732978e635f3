// Atomic functions, for exactly the types that a GPU has them for.
#pragma once

#include "entry.hpp"

// They are templates so that a program's own atomicAdd for double takes precedence.
#define PARGRADE_ATOMIC_AS(name, operation, T)                                                     \
    template <class = void> PARGRADE_INLINE T name(T *address, T value) {                          \
        return pargrade_cuda::atomic(pargrade_cuda::Atomic::operation, address, value);            \
    }
#define PARGRADE_SWAP_AS(name, operation, T)                                                       \
    template <class = void> PARGRADE_INLINE T name(T *address, T expected, T value) {              \
        return pargrade_cuda::atomic(pargrade_cuda::Atomic::operation, address, value, expected);  \
    }
#define PARGRADE_SCOPES(define, name, operation, T)                                                \
    define(name, operation, T) define(name##_block, operation, T)                                  \
        define(name##_system, operation, T)
#define PARGRADE_ATOMIC(name, operation, T) PARGRADE_SCOPES(PARGRADE_ATOMIC_AS, name, operation, T)
#define PARGRADE_INTEGER_ATOMIC(name, operation)                                                   \
    PARGRADE_ATOMIC(name, operation, int)                                                          \
    PARGRADE_ATOMIC(name, operation, unsigned)                                                     \
    PARGRADE_ATOMIC(name, operation, unsigned long long)

PARGRADE_INTEGER_ATOMIC(atomicAdd, add)
PARGRADE_ATOMIC(atomicAdd, add, float)
PARGRADE_ATOMIC(atomicAdd, add, double)
PARGRADE_ATOMIC(atomicSub, subtract, int)
PARGRADE_ATOMIC(atomicSub, subtract, unsigned)
PARGRADE_INTEGER_ATOMIC(atomicExch, exchange)
PARGRADE_ATOMIC(atomicExch, exchange, float)
PARGRADE_INTEGER_ATOMIC(atomicMin, least)
PARGRADE_ATOMIC(atomicMin, least, long long)
PARGRADE_INTEGER_ATOMIC(atomicMax, greatest)
PARGRADE_ATOMIC(atomicMax, greatest, long long)
PARGRADE_ATOMIC(atomicInc, increment, unsigned)
PARGRADE_ATOMIC(atomicDec, decrement, unsigned)
PARGRADE_INTEGER_ATOMIC(atomicAnd, bit_and)
PARGRADE_ATOMIC(atomicAnd, bit_and, long long)
PARGRADE_INTEGER_ATOMIC(atomicOr, bit_or)
PARGRADE_ATOMIC(atomicOr, bit_or, long long)
PARGRADE_INTEGER_ATOMIC(atomicXor, bit_xor)
PARGRADE_ATOMIC(atomicXor, bit_xor, long long)
PARGRADE_SCOPES(PARGRADE_SWAP_AS, atomicCAS, swap_if, int)
PARGRADE_SCOPES(PARGRADE_SWAP_AS, atomicCAS, swap_if, unsigned)
PARGRADE_SCOPES(PARGRADE_SWAP_AS, atomicCAS, swap_if, unsigned long long)
PARGRADE_SWAP_AS(atomicCAS, swap_if, unsigned short)
