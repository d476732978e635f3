// Cooperative groups: the block, the grid, tiles, and the lanes of a warp that run together.
#pragma once

#include "../cuda_runtime.h"

// The real header brings these in unasked.
#include <cfloat>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <stdexcept>

#ifdef __CUDACC__
#define _COOPERATIVE_GROUPS_H_

namespace pargrade_cuda {

PARGRADE_INLINE unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
PARGRADE_INLINE unsigned threads_in_block() {
    return blockDim.x * blockDim.y * blockDim.z;
}

// The value that the lane `source` brings, for any type that can be copied bit by bit.
template <class T> PARGRADE_INLINE T shuffled(unsigned mask, const T &value, unsigned source) {
    unsigned long long words[(sizeof(T) + 7) / 8] = {};
    T result = value;
    __builtin_memcpy(words, &result, sizeof result);
    for (unsigned long long &word : words)
        word = warp_call(WarpCall::shuffle, mask, word, source);
    __builtin_memcpy((void *)&result, words, sizeof result);
    return result;
}

} // namespace pargrade_cuda

namespace cooperative_groups {

class thread_group {
public:
    enum Span { of_lanes, of_block, of_grid };
    PARGRADE_INLINE explicit thread_group(Span across, unsigned mask = 0)
        : span(across), lanes(mask) {}

    PARGRADE_INLINE void sync() const {
        if (span == of_lanes)
            __syncwarp(lanes);
        else if (span == of_block)
            __syncthreads();
        else
            pargrade_cuda::grid_barrier();
    }
    PARGRADE_INLINE unsigned long long thread_rank() const {
        unsigned long long before =
            (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
        if (span == of_lanes)
            return __popc(lanes & ((1U << pargrade_cuda::rank_in_block() % 32) - 1));
        return pargrade_cuda::rank_in_block() +
               (span == of_grid ? before * pargrade_cuda::threads_in_block() : 0);
    }
    PARGRADE_INLINE unsigned long long size() const {
        unsigned long long blocks = span == of_grid ? 1ULL * gridDim.x * gridDim.y * gridDim.z : 1;
        return span == of_lanes ? __popc(lanes) : blocks * pargrade_cuda::threads_in_block();
    }
    PARGRADE_INLINE unsigned long long num_threads() const {
        return size();
    }

    Span span;
    unsigned lanes;
};

struct thread_block : thread_group {
    PARGRADE_INLINE thread_block() : thread_group(of_block) {}
    static PARGRADE_INLINE void sync() {
        __syncthreads();
    }
    static PARGRADE_INLINE unsigned thread_rank() {
        return pargrade_cuda::rank_in_block();
    }
    static PARGRADE_INLINE unsigned size() {
        return pargrade_cuda::threads_in_block();
    }
    static PARGRADE_INLINE unsigned num_threads() {
        return size();
    }
    static PARGRADE_INLINE dim3 group_index() {
        return blockIdx;
    }
    static PARGRADE_INLINE dim3 thread_index() {
        return threadIdx;
    }
    static PARGRADE_INLINE dim3 group_dim() {
        return blockDim;
    }
    static PARGRADE_INLINE dim3 dim_threads() {
        return blockDim;
    }
};

struct grid_group : thread_group {
    PARGRADE_INLINE grid_group() : thread_group(of_grid) {}
    PARGRADE_INLINE bool is_valid() const {
        return pargrade_cuda::is_cooperative();
    }
    static PARGRADE_INLINE dim3 group_dim() {
        return gridDim;
    }
    static PARGRADE_INLINE dim3 dim_blocks() {
        return gridDim;
    }
    static PARGRADE_INLINE dim3 block_index() {
        return blockIdx;
    }
    static PARGRADE_INLINE unsigned long long num_blocks() {
        return 1ULL * gridDim.x * gridDim.y * gridDim.z;
    }
    static PARGRADE_INLINE unsigned long long block_rank() {
        return grid_group().thread_rank() / thread_block::size();
    }
};

class coalesced_group : public thread_group {
public:
    PARGRADE_INLINE explicit coalesced_group(unsigned mask, unsigned rank = 0, unsigned count = 1)
        : thread_group(of_lanes, mask), meta_rank(rank), meta_size(count) {}

    PARGRADE_INLINE void sync() const {
        __syncwarp(lanes);
    }
    PARGRADE_INLINE unsigned thread_rank() const {
        return thread_group::thread_rank();
    }
    PARGRADE_INLINE unsigned size() const {
        return __popc(lanes);
    }
    PARGRADE_INLINE unsigned num_threads() const {
        return size();
    }
    PARGRADE_INLINE unsigned meta_group_rank() const {
        return meta_rank;
    }
    PARGRADE_INLINE unsigned meta_group_size() const {
        return meta_size;
    }

    template <class T> PARGRADE_INLINE T shfl(T value, unsigned rank) const {
        return pargrade_cuda::shuffled(lanes, value, lane_of(rank % size()));
    }
    template <class T> PARGRADE_INLINE T shfl_down(T value, unsigned distance) const {
        return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
    }
    template <class T> PARGRADE_INLINE T shfl_up(T value, unsigned distance) const {
        return shfl(value, thread_rank() - (distance <= thread_rank() ? distance : 0));
    }
    template <class T> PARGRADE_INLINE T shfl_xor(T value, unsigned flipped) const {
        return shfl(value,
                    (thread_rank() ^ flipped) < size() ? thread_rank() ^ flipped : thread_rank());
    }
    PARGRADE_INLINE int any(int vote) const {
        return __any_sync(lanes, vote);
    }
    PARGRADE_INLINE int all(int vote) const {
        return __all_sync(lanes, vote);
    }
    PARGRADE_INLINE unsigned ballot(int vote) const {
        return by_rank(__ballot_sync(lanes, vote));
    }
    template <class T> PARGRADE_INLINE unsigned match_any(T value) const {
        return by_rank(__match_any_sync(lanes, value));
    }
    template <class T> PARGRADE_INLINE unsigned match_all(T value, int &same) const {
        return by_rank(__match_all_sync(lanes, value, &same));
    }

    PARGRADE_INLINE unsigned lane_of(unsigned rank) const {
        unsigned first = __builtin_ctz(lanes), left = lanes;
        if (!((lanes >> first) & ((lanes >> first) + 1))) // no holes
            return first + rank;
        while (rank--)
            left &= left - 1;
        return __builtin_ctz(left);
    }

private:
    PARGRADE_INLINE unsigned by_rank(unsigned mask) const {
        unsigned packed = 0;
        for (unsigned rank = 0; rank < size(); rank++)
            packed |= (mask >> lane_of(rank) & 1) << rank;
        return packed;
    }

    unsigned meta_rank, meta_size;
};

PARGRADE_INLINE coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
    if (size > 32 || parent.span == thread_group::of_grid)
        pargrade_cuda_unsupported("cooperative groups (tiles of more than 32 threads)");
    unsigned rank = parent.thread_rank(), first = rank / size * size, mask = 0;
    if (parent.span == thread_group::of_block)
        mask = ~0U >> (32 - size) << first % 32;
    for (unsigned i = first; parent.lanes && i < first + size && i < parent.size(); i++)
        mask |= 1U << coalesced_group(parent.lanes).lane_of(i);
    return coalesced_group(mask, rank / size, (parent.size() + size - 1) / size);
}

template <unsigned width, class Parent = void> struct thread_block_tile;

template <unsigned width> struct thread_block_tile<width, void> : coalesced_group {
    PARGRADE_INLINE explicit thread_block_tile(const thread_group &parent)
        : coalesced_group(tiled_partition(parent, width)) {}
    static PARGRADE_INLINE unsigned thread_rank() {
        return pargrade_cuda::rank_in_block() % width;
    }
    static constexpr unsigned size() {
        return width;
    }
    static constexpr unsigned num_threads() {
        return width;
    }
};

template <unsigned width, class Parent> struct thread_block_tile : thread_block_tile<width> {
    using thread_block_tile<width>::thread_block_tile;
};

template <unsigned most_threads = 1024> struct block_tile_memory {};

PARGRADE_INLINE thread_block this_thread_block() {
    return {};
}
template <unsigned most_threads>
PARGRADE_INLINE thread_block this_thread_block(block_tile_memory<most_threads> &) {
    return {};
}
PARGRADE_INLINE grid_group this_grid() {
    return {};
}
PARGRADE_INLINE coalesced_group coalesced_threads() {
    return coalesced_group(__activemask());
}
PARGRADE_INLINE thread_block_tile<1> this_thread() {
    return thread_block_tile<1>(thread_block());
}

template <unsigned width, class Parent>
PARGRADE_INLINE thread_block_tile<width, Parent> tiled_partition(const Parent &parent) {
    return thread_block_tile<width, Parent>(static_cast<const thread_group &>(parent));
}
template <class Label>
PARGRADE_INLINE coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
    return coalesced_group(__match_any_sync(parent.lanes, (unsigned long long)label));
}
PARGRADE_INLINE coalesced_group binary_partition(const coalesced_group &parent, bool side) {
    return coalesced_group(labeled_partition(parent, side).lanes, side, 2);
}

template <class Group> PARGRADE_INLINE void sync(const Group &group) {
    group.sync();
}
template <class Group> PARGRADE_INLINE void synchronize(const Group &group) {
    group.sync();
}
template <class Group> PARGRADE_INLINE unsigned long long thread_rank(const Group &group) {
    return group.thread_rank();
}
template <class Group> PARGRADE_INLINE unsigned long long group_size(const Group &group) {
    return group.size();
}

} // namespace cooperative_groups
#endif
