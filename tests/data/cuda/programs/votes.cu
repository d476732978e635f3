// Votes, matches and warp reductions, in a full warp and in one of eight lanes.
#include "common.h"

#include <initializer_list>

__global__ void vote(unsigned *out) {
    unsigned lane = threadIdx.x % 32, present = threadIdx.x < 32 ? ~0u : 0xff;
    unsigned *mine = out + 10 * threadIdx.x;
    int same;
    mine[0] = __ballot_sync(present, lane % 3 == 0);
    mine[1] = !!__any_sync(present, lane == 20);
    mine[2] = !!__all_sync(present, lane < 8);
    mine[3] = __match_any_sync(present, lane / 4);
    mine[4] = __match_all_sync(present, lane / 8, &same);
    mine[5] = !!same;
    mine[6] = __reduce_add_sync(present, lane);
    mine[7] = __reduce_min_sync(present, 3 - (int)lane);
    unsigned chosen = __ballot_sync(present, lane & 4);
    if (lane & 4)
        mine[8] = __reduce_or_sync(chosen, 1u << lane);
    __syncwarp(present);
    mine[9] = __popc(mine[0] & ((1u << lane) - 1));
}

int main() {
    unsigned *out = managed<unsigned>(400);
    vote<<<1, 40>>>(out);
    finish();
    for (int thread : {0, 5, 31, 32, 39}) {
        for (int i = 0; i < 10; i++)
            printf(" %x", out[10 * thread + i]);
        printf("\n");
    }
}
