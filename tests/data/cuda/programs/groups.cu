// Cooperative groups within a block.
#include "common.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__device__ int reduce(cg::thread_group group, int *room, int value) {
    int rank = group.thread_rank();
    for (int half = group.size() / 2; half; half /= 2) {
        room[rank] = value;
        group.sync();
        if (rank < half)
            value += room[rank + half];
        group.sync();
    }
    return value;
}

__global__ void use_groups(int *out) {
    __shared__ int room[64];
    cg::thread_block block = cg::this_thread_block();
    int rank = block.thread_rank(), whole = reduce(block, room, rank);
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
    int part = reduce(cg::tiled_partition(block, 16), room + rank / 16 * 16, rank);
    int greatest = cg::reduce(tile, rank, cg::greater<int>());
    int before = cg::exclusive_scan(tile, rank), next = tile.shfl_down(rank, 3);
    int votes = tile.ballot(rank % 3 == 0);
    cg::coalesced_group side = cg::binary_partition(cg::tiled_partition<32>(block), rank % 3 == 0);
    int of_side = cg::reduce(side, rank, cg::plus<int>());
    int values[] = {rank ? 0 : whole, rank % 16 ? 0 : part, greatest, before, next, votes,
                    (int)tile.meta_group_rank(), (int)side.thread_rank(), of_side,
                    (int)cg::this_grid().thread_rank()};
    for (int i = 0; i < 10; i++)
        out[i * 128 + blockIdx.x * 64 + rank] = values[i];
}

int main() {
    int *out = managed<int>(1280);
    use_groups<<<2, dim3(16, 4)>>>(out);
    finish();
    for (int i = 0; i < 10; i++)
        printf("%d %d %d %u\n", out[i * 128], out[i * 128 + 16], out[i * 128 + 109],
               digest(out + i * 128, 128));
}
