// CUB's primitives for warps, blocks and the device.
#include "common.h"
#include <cub/cub.cuh>

struct Greater {
    __device__ int operator()(int left, int right) const {
        return left < right ? right : left;
    }
};

__global__ void collectives(const int *in, int *out) {
    using Reduce = cub::BlockReduce<int, 96>;
    using Scan = cub::BlockScan<int, 96>;
    using Sort = cub::BlockRadixSort<int, 96, 2>;
    using Load = cub::BlockLoad<int, 96, 2, cub::BLOCK_LOAD_TRANSPOSE>;
    __shared__ union {
        Load::TempStorage load;
        Reduce::TempStorage reduce;
        Scan::TempStorage scan;
        Sort::TempStorage sort;
    } room;
    __shared__ cub::WarpReduce<int>::TempStorage warp_sums[3];
    __shared__ cub::WarpScan<int, 8>::TempStorage warp_scans[12];
    int items[2], scanned[2], all, rank = threadIdx.x;
    Load(room.load).Load(in, items, 190, -1);
    __syncthreads();
    int sum = Reduce(room.reduce).Sum(items);
    __syncthreads();
    int most = Reduce(room.reduce).Reduce(items[0], Greater(), 40);
    __syncthreads();
    Scan(room.scan).ExclusiveSum(items, scanned, all);
    __syncthreads();
    Scan(room.scan).InclusiveSum(rank, out[rank]);
    __syncthreads();
    int of_warp = cub::WarpReduce<int>(warp_sums[rank / 32]).Sum(items[1]);
    cub::WarpScan<int, 8>(warp_scans[rank / 8]).ExclusiveSum(rank, out[96 + rank]);
    Sort(room.sort).Sort(items);
    out[192 + rank] = scanned[1] + all;
    out[288 + rank] = items[1];
    out[384 + rank] = rank == 0 ? sum : rank % 32 ? 0 : of_warp;
    out[480 + rank] = rank ? 0 : most;
}

int main() {
    int *in = managed<int>(190), *out = managed<int>(576);
    for (int i = 0; i < 190; i++)
        in[i] = i * 37 % 101;
    collectives<<<1, 96>>>(in, out);
    finish();
    for (int i = 0; i < 576; i += 96)
        printf("%d %d %d %u\n", out[i], out[i + 32], out[i + 95], digest(out + i, 96));
    void *storage = nullptr;
    size_t size;
    CHECK(cub::DeviceRadixSort::SortKeys(storage, size, in, out, 190));
    CHECK(cudaMalloc(&storage, size += 1 << 20));
    CHECK(cub::DeviceRadixSort::SortKeys(storage, size, in, out, 190));
    CHECK(cub::DeviceScan::ExclusiveSum(storage, size, out, out + 190, 190));
    CHECK(cub::DeviceReduce::Sum(storage, size, in, out + 380, 190));
    CHECK(cub::DeviceReduce::Max(storage, size, in, out + 381, 190));
    finish();
    show("device", out + 378, 4);
}
