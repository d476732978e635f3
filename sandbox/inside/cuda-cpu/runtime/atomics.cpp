// Only one GPU thread runs at a time, so an atomic is a plain update that is checked differently.
#include "access.hpp"

#include <type_traits>

namespace pargrade_cuda {
namespace {

template <class T> T updated(Atomic operation, T old, T value, T, std::true_type /* floating */) {
    return operation == Atomic::add ? old + value : value;
}

template <class T> T updated(Atomic operation, T old, T value, T expected, std::false_type) {
    using Wrapping = typename std::make_unsigned<T>::type;
    switch (operation) {
    case Atomic::add:
        return static_cast<Wrapping>(old) + value;
    case Atomic::subtract:
        return static_cast<Wrapping>(old) - value;
    case Atomic::least:
        return value < old ? value : old;
    case Atomic::greatest:
        return value > old ? value : old;
    case Atomic::increment:
        return old >= value ? 0 : old + 1;
    case Atomic::decrement:
        return old == 0 || old > value ? value : old - 1;
    case Atomic::bit_and:
        return old & value;
    case Atomic::bit_or:
        return old | value;
    case Atomic::bit_xor:
        return old ^ value;
    case Atomic::swap_if:
        return old == expected ? value : old;
    default:
        return value;
    }
}

Manner manner_of(Atomic operation) {
    if (operation == Atomic::swap_if || operation == Atomic::exchange)
        return Manner::locking;
    bool counts = operation == Atomic::add || operation == Atomic::subtract ||
                  operation == Atomic::increment || operation == Atomic::decrement;
    return counts ? Manner::counting : Manner::atomic;
}

} // namespace

template <class T> T atomic(Atomic operation, T *address, T value, T expected) {
    require_kernel("an atomic function", CALLER);
    Manner manner = manner_of(operation);
    bool locks = manner == Manner::locking;
    races_release(locks ? Handover::lock : Handover::flag);
    races_acquire();
    check_access({address, sizeof(T), sizeof(T), true, manner, CALLER});
    T old = *address;
    *address = updated(operation, old, value, expected, std::is_floating_point<T>());
    races_settle();
    if (*address == old && (locks || value == T()))
        thread_poll(address, value_at(address, sizeof(T)));
    return old;
}

template int atomic(Atomic, int *, int, int);
template unsigned atomic(Atomic, unsigned *, unsigned, unsigned);
template unsigned short atomic(Atomic, unsigned short *, unsigned short, unsigned short);
template long long atomic(Atomic, long long *, long long, long long);
template unsigned long long atomic(Atomic, unsigned long long *, unsigned long long,
                                   unsigned long long);
template float atomic(Atomic, float *, float, float);
template double atomic(Atomic, double *, double, double);

void fence() {
    require_kernel("__threadfence", CALLER);
    races_release(Handover::fence);
}

} // namespace pargrade_cuda
