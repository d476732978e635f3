// The compiler hands these the program's atomic operations. They are carried out in the strongest
// order, which is right for any that was asked for, and are never part of a race.
#include "races/races.h"

// NOLINTBEGIN(bugprone-macro-parentheses,readability-non-const-parameter)

#define ORDER __ATOMIC_SEQ_CST

#define UPDATE(bits, type, name, builtin)                                                          \
    HOOK(type, atomic##bits##_##name(type *at, type value, int order)) {                           \
        (void)order;                                                                               \
        return builtin(at, value, ORDER);                                                          \
    }

#define COMPARE(bits, type, name)                                                                  \
    HOOK(bool,                                                                                     \
         atomic##bits##_##name(type *at, type *expected, type value, int order, int failing)) {    \
        (void)order, (void)failing;                                                                \
        return __atomic_compare_exchange_n(at, expected, value, false, ORDER, ORDER);              \
    }

#define ATOMICS(bits, type)                                                                        \
    HOOK(type, atomic##bits##_load(const type *at, int order)) {                                   \
        (void)order;                                                                               \
        return __atomic_load_n(at, ORDER);                                                         \
    }                                                                                              \
    HOOK(void, atomic##bits##_store(type *at, type value, int order)) {                            \
        (void)order;                                                                               \
        __atomic_store_n(at, value, ORDER);                                                        \
    }                                                                                              \
    UPDATE(bits, type, exchange, __atomic_exchange_n)                                              \
    UPDATE(bits, type, fetch_add, __atomic_fetch_add)                                              \
    UPDATE(bits, type, fetch_sub, __atomic_fetch_sub)                                              \
    UPDATE(bits, type, fetch_and, __atomic_fetch_and)                                              \
    UPDATE(bits, type, fetch_or, __atomic_fetch_or)                                                \
    UPDATE(bits, type, fetch_xor, __atomic_fetch_xor)                                              \
    UPDATE(bits, type, fetch_nand, __atomic_fetch_nand)                                            \
    COMPARE(bits, type, compare_exchange_strong)                                                   \
    COMPARE(bits, type, compare_exchange_weak)

ATOMICS(8, uint8_t)
ATOMICS(16, uint16_t)
ATOMICS(32, uint32_t)
ATOMICS(64, uint64_t)
#ifdef __SIZEOF_INT128__
ATOMICS(128, __uint128_t)
#endif

HOOK(void, atomic_thread_fence(int order)) {
    (void)order;
    __atomic_thread_fence(ORDER);
}

HOOK(void, atomic_signal_fence(int order)) {
    (void)order;
}

// NOLINTEND(bugprone-macro-parentheses,readability-non-const-parameter)
