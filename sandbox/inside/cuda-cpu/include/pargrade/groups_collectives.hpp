// The headers under cooperative_groups/. They are apart because programs have a `reduce` of their
// own.
#pragma once

#include "groups.hpp"

#ifdef __CUDACC__
namespace cooperative_groups {

#define PARGRADE_GROUP_OPERATION(name, result)                                                     \
    template <class T> struct name {                                                               \
        PARGRADE_INLINE T operator()(T left, T right) const {                                      \
            return result;                                                                         \
        }                                                                                          \
    };
PARGRADE_GROUP_OPERATION(plus, left + right)
PARGRADE_GROUP_OPERATION(less, right < left ? right : left)
PARGRADE_GROUP_OPERATION(greater, left < right ? right : left)
PARGRADE_GROUP_OPERATION(bit_and, left &right)
PARGRADE_GROUP_OPERATION(bit_or, left | right)
PARGRADE_GROUP_OPERATION(bit_xor, left ^ right)

template <class T, class Operation = plus<T>>
PARGRADE_INLINE T inclusive_scan(const coalesced_group &group, T value, Operation operation = {}) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        T before = group.shfl_up(value, distance);
        if (distance <= group.thread_rank())
            value = operation(before, value);
    }
    return value;
}
template <class T, class Operation = plus<T>>
PARGRADE_INLINE T exclusive_scan(const coalesced_group &group, T value, Operation operation = {}) {
    T before = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() ? before : T();
}
template <class T, class Operation>
PARGRADE_INLINE auto reduce(const coalesced_group &group, T value, Operation operation)
    -> decltype(T(operation(value, value))) {
    return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

// The copy is made at once, and `wait` is the barrier after it.
template <class Group, class T>
PARGRADE_INLINE void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
    for (size_t i = group.thread_rank(); i < bytes / sizeof(T); i += group.size())
        to[i] = from[i];
}
template <class Group> PARGRADE_INLINE void wait(const Group &group) {
    group.sync();
}
template <unsigned stages, class Group> PARGRADE_INLINE void wait_prior(const Group &group) {
    group.sync();
}

} // namespace cooperative_groups
#endif
