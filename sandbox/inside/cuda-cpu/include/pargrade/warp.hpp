// Shuffles, votes, matches and reductions among the 32 lanes of a warp.
#pragma once

#include "entry.hpp"

namespace pargrade_cuda {

// The bits of one type as another, filled with zeros.
template <class To, class From> PARGRADE_INLINE To bits_as(From from) {
    union {
        unsigned long long zeros;
        From from;
        To to;
    } both = {0};
    both.from = from;
    return both.to;
}

// A lane whose source lies outside its section of `width` lanes keeps its own value.
inline unsigned lane_at(int source, int width) {
    return (lane() & -width) | (source & (width - 1));
}
inline unsigned lane_above(unsigned distance, int width) {
    unsigned self = lane(), source = self + distance % 32;
    return source > (self | (width - 1)) ? self : source;
}
inline unsigned lane_below(unsigned distance, int width) {
    unsigned self = lane();
    return (self & (width - 1)) < distance % 32 ? self : self - distance % 32;
}
inline unsigned lane_across(int flipped, int width) {
    unsigned self = lane(), source = (self ^ flipped) % 32;
    return source > (self | (width - 1)) ? self : source;
}

} // namespace pargrade_cuda

#define PARGRADE_WARP(call, ...)                                                                   \
    pargrade_cuda::warp_call(pargrade_cuda::WarpCall::call, __VA_ARGS__)
#define PARGRADE_BITS(value) pargrade_cuda::bits_as<unsigned long long>(value)

PARGRADE_INLINE void __syncwarp(unsigned mask = ~0U) {
    PARGRADE_WARP(meet, mask);
}
PARGRADE_INLINE unsigned __activemask() {
    return PARGRADE_WARP(active_mask, 0);
}
PARGRADE_INLINE unsigned __ballot_sync(unsigned mask, int vote) {
    return PARGRADE_WARP(ballot, mask, vote != 0);
}
PARGRADE_INLINE int __any_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, vote) != 0;
}
PARGRADE_INLINE int __all_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, !vote) == 0;
}
PARGRADE_INLINE int __uni_sync(unsigned mask, int vote) {
    return __all_sync(mask, vote) | __all_sync(mask, !vote);
}

#define PARGRADE_SHUFFLE(name, T, Distance, source)                                                \
    PARGRADE_INLINE T name(unsigned mask, T value, Distance distance, int width = 32) {            \
        return pargrade_cuda::bits_as<T>(PARGRADE_WARP(shuffle, mask, PARGRADE_BITS(value),        \
                                                       pargrade_cuda::source(distance, width)));   \
    }
#define PARGRADE_EXCHANGES(T)                                                                      \
    PARGRADE_SHUFFLE(__shfl_sync, T, int, lane_at)                                                 \
    PARGRADE_SHUFFLE(__shfl_up_sync, T, unsigned, lane_below)                                      \
    PARGRADE_SHUFFLE(__shfl_down_sync, T, unsigned, lane_above)                                    \
    PARGRADE_SHUFFLE(__shfl_xor_sync, T, int, lane_across)                                         \
    PARGRADE_INLINE unsigned __match_any_sync(unsigned mask, T value) {                            \
        return PARGRADE_WARP(match, mask, PARGRADE_BITS(value));                                   \
    }                                                                                              \
    PARGRADE_INLINE unsigned __match_all_sync(unsigned mask, T value, int *same) {                 \
        unsigned present = __ballot_sync(mask, 1);                                                 \
        *same = __match_any_sync(mask, value) == present;                                          \
        return *same ? mask : 0;                                                                   \
    }

PARGRADE_EXCHANGES(int)
PARGRADE_EXCHANGES(unsigned)
PARGRADE_EXCHANGES(long)
PARGRADE_EXCHANGES(unsigned long)
PARGRADE_EXCHANGES(long long)
PARGRADE_EXCHANGES(unsigned long long)
PARGRADE_EXCHANGES(float)
PARGRADE_EXCHANGES(double)

#define PARGRADE_REDUCE(name, call, T)                                                             \
    PARGRADE_INLINE T name(unsigned mask, T value) {                                               \
        return (T)PARGRADE_WARP(call, mask, (long long)value);                                     \
    }

PARGRADE_REDUCE(__reduce_add_sync, add, int)
PARGRADE_REDUCE(__reduce_add_sync, add, unsigned)
PARGRADE_REDUCE(__reduce_min_sync, least, int)
PARGRADE_REDUCE(__reduce_min_sync, least, unsigned)
PARGRADE_REDUCE(__reduce_max_sync, greatest, int)
PARGRADE_REDUCE(__reduce_max_sync, greatest, unsigned)
PARGRADE_REDUCE(__reduce_and_sync, bit_and, unsigned)
PARGRADE_REDUCE(__reduce_or_sync, bit_or, unsigned)
PARGRADE_REDUCE(__reduce_xor_sync, bit_xor, unsigned)
