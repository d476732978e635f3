// What -fsanitize calls, and the library functions that include/pargrade/redirect.h renames.
#include "access.hpp"

#include <cstring>

// An older one cannot tell a volatile access from a plain one.
#if defined(__GNUC__) && __GNUC__ < 11 && !defined(__clang__)
#error "CUDA on the CPU needs g++ 11 or later; put one first on the PATH"
#endif

using namespace pargrade_cuda;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define ACCESS_HOOK(name, size, writes, manner)                                                    \
    void name(void *address) {                                                                     \
        check_sized<size, writes, Manner::manner>(address, CALLER);                                \
    }
#define ACCESS_HOOKS(size)                                                                         \
    ACCESS_HOOK(__tsan_read##size, size, false, plain)                                             \
    ACCESS_HOOK(__tsan_write##size, size, true, plain)                                             \
    ACCESS_HOOK(__tsan_volatile_read##size, size, false, is_volatile)                              \
    ACCESS_HOOK(__tsan_volatile_write##size, size, true, is_volatile)

// The host's own atomics (std::atomic, OpenMP) are handed to these, which must carry them out.
#define UPDATE_HOOK(bits, name, builtin)                                                           \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *address, uint##bits##_t value,     \
                                                int) {                                             \
        host_shares(address);                                                                      \
        return builtin(address, value, __ATOMIC_SEQ_CST);                                          \
    }
#define SWAP_HOOK(bits, strength)                                                                  \
    bool __tsan_atomic##bits##_compare_exchange_##strength(                                        \
        uint##bits##_t *address, uint##bits##_t *expected, uint##bits##_t value, int, int) {       \
        host_shares(address);                                                                      \
        return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST,      \
                                           __ATOMIC_SEQ_CST);                                      \
    }
#define ATOMIC_HOOKS(bits)                                                                         \
    uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t *address, int) {                \
        host_shares(address);                                                                      \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                         \
    }                                                                                              \
    void __tsan_atomic##bits##_store(uint##bits##_t *address, uint##bits##_t value, int) {         \
        __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                        \
    }                                                                                              \
    UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                                               \
    UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                                               \
    UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                               \
    UPDATE_HOOK(bits, fetch_and, __atomic_fetch_and)                                               \
    UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                                 \
    UPDATE_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                               \
    UPDATE_HOOK(bits, fetch_nand, __atomic_fetch_nand)                                             \
    SWAP_HOOK(bits, strong)                                                                        \
    SWAP_HOOK(bits, weak)
// NOLINTEND(bugprone-macro-parentheses)

// With atomics, the host works beside a running kernel on purpose.
static inline void host_shares(const void *address) {
    const Region *region = in_kernel ? nullptr : region_near(address);
    if (region && region->is_for_host())
        host_polls();
}

static inline void check_range(const void *address, size_t size, bool writes, Site site) {
    if (size)
        check_access({address, size, 1, writes, Manner::plain, site});
}

extern "C" {

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)

void __tsan_init() {}

void __tsan_read_range(void *address, size_t size) {
    check_range(address, size, false, CALLER);
}

void __tsan_write_range(void *address, size_t size) {
    check_range(address, size, true, CALLER);
}

void __tsan_vptr_update(void **address, void *) {
    check_range(address, sizeof *address, true, CALLER);
}

// From -fsanitize=object-size. Any other memory is checked by the hook that follows.
void __ubsan_handle_type_mismatch_v1(void *, void *address) {
    if (in_kernel && is_local(address))
        stop_on_own_array(CALLER);
}

void __tsan_atomic_thread_fence(int) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_atomic_signal_fence(int) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

void *pargrade_cuda_memmove(void *to, const void *from, size_t size) {
    check_range(from, size, false, CALLER);
    check_range(to, size, true, CALLER);
    return memmove(to, from, size);
}

void *pargrade_cuda_memcpy(void *to, const void *from, size_t size)
    __attribute__((alias("pargrade_cuda_memmove")));

void *pargrade_cuda_memset(void *to, int byte, size_t size) {
    check_range(to, size, true, CALLER);
    return memset(to, byte, size);
}
}
