// CUB's primitives for warps and blocks, and its common calls for the whole device.
#pragma once

#include "../cuda_bf16.h"
#include "groups.hpp"
#include "thrust.hpp"

#define CUB_VERSION THRUST_VERSION

#ifdef __CUDACC__
namespace cub {

using Sum = thrust::plus<>;
using Min = thrust::minimum<>;
using Max = thrust::maximum<>;
struct NullType {};

// These choose only how fast a GPU is, but for the striped ones.
enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
    BLOCK_REDUCE_RAKING,
    BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE
};
enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE
};

namespace detail {

namespace groups = cooperative_groups;
using pargrade_cuda::rank_in_block;

// The thread's part of its warp.
PARGRADE_INLINE groups::coalesced_group section(unsigned width) {
    unsigned first = width & (width - 1) ? 0 : rank_in_block() % 32 / width * width;
    return groups::coalesced_group(~0U >> (32 - width) << first);
}

// Lanes from `valid` on bring nothing.
template <class T, class F>
PARGRADE_INLINE T scan_lanes(const groups::coalesced_group &lanes, T value, F operation,
                             int valid) {
    for (unsigned distance = 1; distance < lanes.size(); distance *= 2) {
        T before = lanes.shfl_up(value, distance);
        if (distance <= lanes.thread_rank() && (int)lanes.thread_rank() < valid)
            value = operation(before, value);
    }
    return value;
}

// Shared memory runs no constructors.
template <class T, int count> struct Room {
    alignas(T) char bytes[sizeof(T) * count];
    PARGRADE_INLINE T &operator[](int index) {
        return reinterpret_cast<T *>(bytes)[index];
    }
};

#define PARGRADE_COLLECTIVE(name, ...)                                                             \
    struct TempStorage : __VA_ARGS__ {};                                                           \
    PARGRADE_INLINE name(TempStorage &storage) : room(storage) {}                                  \
    PARGRADE_INLINE name() : room(own_storage()) {}                                                \
    static PARGRADE_INLINE TempStorage &own_storage() {                                            \
        __shared__ TempStorage storage;                                                            \
        return storage;                                                                            \
    }                                                                                              \
    TempStorage &room;

template <class T> struct Scanned {
    T before, all; // the first thread has nothing before it
};

template <int threads, class T, class F, class Totals>
PARGRADE_INLINE Scanned<T> scan_block(Totals &totals, T value, F operation, int valid = threads) {
    int rank = rank_in_block(), warp = rank / 32, here = thrust::min(32, valid - warp * 32);
    groups::coalesced_group lanes(~0U >> (32 - thrust::min(32, threads - warp * 32)));
    value = scan_lanes(lanes, value, operation, here);
    T before = lanes.shfl_up(value, 1);
    if (rank % 32 == here - 1)
        totals[warp] = value;
    __syncthreads();
    T all = valid > 0 ? totals[0] : value;
    for (int other = 1; other * 32 < valid; other++) {
        if (other == warp)
            before = rank % 32 ? T(operation(all, before)) : all;
        all = operation(all, totals[other]);
    }
    return {before, all};
}

template <class T, int count, class F> PARGRADE_INLINE T fold(T (&items)[count], F operation) {
    T total = items[0];
    for (int i = 1; i < count; i++)
        total = operation(total, items[i]);
    return total;
}

template <int threads, int count> PARGRADE_INLINE int place_of(int item, bool striped) {
    pargrade_cuda::uses_block_primitive();
    return striped ? item * threads + rank_in_block() : rank_in_block() * count + item;
}

// The first call, without storage, only asks for its size.
template <class Work>
cudaError_t device_wide(const char *name, void *storage, size_t &size, cudaStream_t stream,
                        Work work) {
    if (!storage)
        size = 1;
    else if (pargrade_cuda::on_device())
        work();
    else
        thrust::detail::in_one_thread(name, stream, work);
    return cudaSuccess;
}

template <class I, class O>
using Result = std::conditional_t<std::is_void<thrust::detail::Value<O>>::value,
                                  thrust::detail::Value<I>, thrust::detail::Value<O>>;

} // namespace detail

template <class T, int width = 32> struct WarpReduce {
    struct TempStorage {};
    PARGRADE_INLINE WarpReduce(TempStorage &) {}

    template <class F> PARGRADE_INLINE T Reduce(T value, F operation, int valid = width) {
        auto lanes = detail::section(width);
        return lanes.shfl(detail::scan_lanes(lanes, value, operation, valid),
                          thrust::min(valid, width) - 1);
    }
    PARGRADE_INLINE T Sum(T value, int valid = width) {
        return Reduce(value, cub::Sum(), valid);
    }
};

template <class T, int width = 32> struct WarpScan {
    struct TempStorage {};
    PARGRADE_INLINE WarpScan(TempStorage &) {}

    PARGRADE_INLINE T Broadcast(T value, unsigned lane) {
        return detail::section(width).shfl(value, lane);
    }
    template <class F> PARGRADE_INLINE void InclusiveScan(T value, T &out, F operation) {
        out = detail::scan_lanes(detail::section(width), value, operation, width);
    }
    template <class F> PARGRADE_INLINE void ExclusiveScan(T value, T &out, T start, F operation) {
        auto lanes = detail::section(width);
        T before = lanes.shfl_up(detail::scan_lanes(lanes, value, operation, width), 1);
        out = lanes.thread_rank() ? T(operation(start, before)) : start;
    }
    PARGRADE_INLINE void InclusiveSum(T value, T &out) {
        InclusiveScan(value, out, Sum());
    }
    PARGRADE_INLINE void ExclusiveSum(T value, T &out) {
        ExclusiveScan(value, out, T(), Sum());
    }
    PARGRADE_INLINE void InclusiveSum(T value, T &out, T &all) {
        InclusiveSum(value, out), all = Broadcast(out, width - 1);
    }
    PARGRADE_INLINE void ExclusiveSum(T value, T &out, T &all) {
        ExclusiveSum(value, out), all = Broadcast(out + value, width - 1);
    }
};

template <class T, int x, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int y = 1, int z = 1>
struct BlockReduce {
    static constexpr int threads = x * y * z;
    PARGRADE_COLLECTIVE(BlockReduce, detail::Room<T, (threads + 31) / 32>)

    // As in CUB, only the first thread gets the result.
    template <class F> PARGRADE_INLINE T Reduce(T value, F operation, int valid = threads) {
        T all =
            detail::scan_block<threads>(room, value, operation, valid < threads ? valid : threads)
                .all;
        return detail::rank_in_block() ? value : all;
    }
    template <int count, class F> PARGRADE_INLINE T Reduce(T (&items)[count], F operation) {
        return Reduce(detail::fold(items, operation), operation);
    }
    PARGRADE_INLINE T Sum(T value, int valid = threads) {
        return Reduce(value, cub::Sum(), valid);
    }
    template <int count> PARGRADE_INLINE T Sum(T (&items)[count]) {
        return Reduce(items, cub::Sum());
    }
};

template <class T, int x, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int y = 1, int z = 1>
struct BlockScan {
    static constexpr int threads = x * y * z;
    PARGRADE_COLLECTIVE(BlockScan, detail::Room<T, (threads + 31) / 32>)

    template <int count, class F>
    PARGRADE_INLINE void InclusiveScan(T (&items)[count], T (&out)[count], F operation, T &all) {
        auto scanned = detail::scan_block<threads>(room, detail::fold(items, operation), operation);
        for (int i = 0; i < count; i++)
            out[i] = scanned.before =
                i || detail::rank_in_block() ? T(operation(scanned.before, items[i])) : items[i];
        all = scanned.all;
    }
    template <int count, class F>
    PARGRADE_INLINE void ExclusiveScan(T (&items)[count], T (&out)[count], T start, F operation,
                                       T &all) {
        auto scanned = detail::scan_block<threads>(room, detail::fold(items, operation), operation);
        start = detail::rank_in_block() ? T(operation(start, scanned.before)) : start;
        for (int i = 0; i < count; i++)
            out[i] = std::exchange(start, operation(start, items[i]));
        all = scanned.all;
    }
    template <class F> PARGRADE_INLINE void InclusiveScan(T value, T &out, F operation, T &all) {
        T items[] = {value};
        InclusiveScan(items, items, operation, all), out = items[0];
    }
    template <class F>
    PARGRADE_INLINE void ExclusiveScan(T value, T &out, T start, F operation, T &all) {
        T items[] = {value};
        ExclusiveScan(items, items, start, operation, all), out = items[0];
    }

    // Each of these takes a value or an array.
#define PARGRADE_SCAN template <class In, class Out, class... F> PARGRADE_INLINE void
    template <class In, class Out, class F>
    PARGRADE_INLINE void InclusiveScan(In &&in, Out &out, F operation) {
        T all;
        InclusiveScan(in, out, operation, all);
    }
    template <class In, class Out, class F>
    PARGRADE_INLINE void ExclusiveScan(In &&in, Out &out, T start, F operation) {
        T all;
        ExclusiveScan(in, out, start, operation, all);
    }
    PARGRADE_SCAN InclusiveSum(In &&in, Out &out, F &...all) {
        InclusiveScan(in, out, Sum(), all...);
    }
    PARGRADE_SCAN ExclusiveSum(In &&in, Out &out, F &...all) {
        ExclusiveScan(in, out, T(), Sum(), all...);
    }
};

template <class T, int x, int count, BlockLoadAlgorithm order = BLOCK_LOAD_DIRECT, int y = 1,
          int z = 1>
struct BlockLoad {
    struct TempStorage {};
    BlockLoad() = default;
    PARGRADE_INLINE BlockLoad(TempStorage &) {}

    template <class I>
    PARGRADE_INLINE void Load(I from, T (&items)[count], int valid = x * y * z * count) {
        for (int i = 0, place; i < count; i++)
            if ((place = detail::place_of<x * y * z, count>(i, order == BLOCK_LOAD_STRIPED)) <
                valid)
                items[i] = from[place];
        if (order >= BLOCK_LOAD_TRANSPOSE)
            __syncthreads();
    }
    template <class I> PARGRADE_INLINE void Load(I from, T (&items)[count], int valid, T filler) {
        for (T &item : items)
            item = filler;
        Load(from, items, valid);
    }
};

template <class T, int x, int count, BlockStoreAlgorithm order = BLOCK_STORE_DIRECT, int y = 1,
          int z = 1>
struct BlockStore {
    struct TempStorage {};
    BlockStore() = default;
    PARGRADE_INLINE BlockStore(TempStorage &) {}

    template <class O>
    PARGRADE_INLINE void Store(O to, T (&items)[count], int valid = x * y * z * count) {
        if (order >= BLOCK_STORE_TRANSPOSE)
            __syncthreads();
        for (int i = 0, place; i < count; i++)
            if ((place = detail::place_of<x * y * z, count>(i, order == BLOCK_STORE_STRIPED)) <
                valid)
                to[place] = items[i];
    }
};

template <class Key, int threads, int count> struct BlockRadixSort {
    PARGRADE_COLLECTIVE(BlockRadixSort, detail::Room<Key, threads * count>)

    PARGRADE_INLINE void Sort(Key (&keys)[count]) {
        sort(keys, thrust::less<>(), false);
    }
    PARGRADE_INLINE void SortDescending(Key (&keys)[count]) {
        sort(keys, thrust::greater<>(), false);
    }
    PARGRADE_INLINE void SortBlockedToStriped(Key (&keys)[count]) {
        sort(keys, thrust::less<>(), true);
    }

private:
    template <class F> PARGRADE_INLINE void sort(Key (&keys)[count], F order, bool striped) {
        BlockStore<Key, threads, count>().Store(&room[0], keys);
        __syncthreads();
        if (!detail::rank_in_block())
            std::sort(&room[0], &room[0] + threads * count, order);
        __syncthreads();
        for (int i = 0; i < count; i++)
            keys[i] = room[detail::place_of<threads, count>(i, striped)];
    }
};

// `in`, `out` and the other parameters are those of the call.
#define PARGRADE_DEVICE_WIDE(name, parameters, ...)                                                \
    static cudaError_t name(void *storage, size_t &size, PARGRADE_PARAMETERS parameters,           \
                            cudaStream_t stream = 0) {                                             \
        return detail::device_wide("cub's " #name, storage, size, stream,                          \
                                   [=]() mutable { __VA_ARGS__; });                                \
    }
#define PARGRADE_IN_OUT (I in, O out, ptrdiff_t count)

struct DeviceReduce {
    template <class I, class O, class F, class T>
    PARGRADE_DEVICE_WIDE(Reduce, (I in, O out, ptrdiff_t count, F operation, T start),
                         *out = thrust::serial::reduce(in, in + count, start, operation))
    template <class I, class O>
    PARGRADE_DEVICE_WIDE(Sum, PARGRADE_IN_OUT,
                         *out = thrust::serial::reduce(in, in + count, detail::Result<I, O>()))
    template <class I, class O>
    PARGRADE_DEVICE_WIDE(Min, PARGRADE_IN_OUT,
                         *out = thrust::serial::reduce(
                             in, in + count, std::numeric_limits<thrust::detail::Value<I>>::max(),
                             cub::Min()))
    template <class I, class O>
    PARGRADE_DEVICE_WIDE(Max, PARGRADE_IN_OUT,
                         *out = thrust::serial::reduce(
                             in, in + count,
                             std::numeric_limits<thrust::detail::Value<I>>::lowest(), cub::Max()))
};

struct DeviceScan {
    template <class I, class O>
    PARGRADE_DEVICE_WIDE(InclusiveSum, PARGRADE_IN_OUT,
                         thrust::serial::inclusive_scan(in, in + count, out))
    template <class I, class O>
    PARGRADE_DEVICE_WIDE(ExclusiveSum, PARGRADE_IN_OUT,
                         thrust::serial::exclusive_scan(in, in + count, out))
};

struct DeviceRadixSort {
    template <class K>
    PARGRADE_DEVICE_WIDE(SortKeys,
                         (const K *in, K *out, ptrdiff_t count, int low = 0,
                          int high = 8 * sizeof(K)),
                         require_all_bits<K>(low, high), thrust::serial::copy(in, in + count, out),
                         thrust::serial::sort(out, out + count))
    template <class K, class V>
    PARGRADE_DEVICE_WIDE(SortPairs,
                         (const K *in, K *out, const V *values, V *values_out, ptrdiff_t count,
                          int low = 0, int high = 8 * sizeof(K)),
                         require_all_bits<K>(low, high), thrust::serial::copy(in, in + count, out),
                         thrust::serial::copy(values, values + count, values_out),
                         thrust::serial::sort_by_key(out, out + count, values_out))

    private : template <class K>
              static void require_all_bits(int low, int high) {
        if (low || high != 8 * sizeof(K))
            pargrade_cuda_unsupported("CUB (sorting by some of the bits)");
    }
};

} // namespace cub
#endif
