// Every shuffle, at full and partial width, and for 64-bit values.
#include "common.h"

__global__ void shuffle(int *out, double *sum) {
    int lane = threadIdx.x % warpSize, *mine = out + threadIdx.x;
    mine[0] = __shfl_sync(~0u, lane, 37);
    mine[32] = __shfl_sync(~0u, lane, lane - 1, 8);
    mine[64] = __shfl_up_sync(~0u, lane, 3);
    mine[96] = __shfl_up_sync(~0u, lane, 3, 8);
    mine[128] = __shfl_down_sync(~0u, lane, 5);
    mine[160] = __shfl_down_sync(~0u, lane, 5, 16);
    mine[192] = __shfl_xor_sync(~0u, lane, 6);
    mine[224] = __shfl_xor_sync(~0u, lane, 8, 8);
    mine[256] = __shfl_xor_sync(~0u, (long long)lane << 40, 1) >> 40;
    if (lane % 2)
        mine[288] = __shfl_sync(0xaaaaaaaa, lane, 31);
    else
        mine[288] = __shfl_sync(0x55555555, lane, 2);
    double value = lane + 0.25;
    for (int distance = 16; distance; distance /= 2)
        value += __shfl_down_sync(~0u, value, distance);
    if (lane == 0)
        *sum = value;
}

int main() {
    const char *names[] = {"index", "index/8", "up", "up/8", "down", "down/16", "xor", "xor/8", "wide", "halves"};
    int *out = managed<int>(320);
    double *sum = managed<double>(1);
    shuffle<<<1, 32>>>(out, sum);
    finish();
    for (int i = 0; i < 10; i++)
        show(names[i], out + 32 * i, 32);
    printf("%g\n", *sum);
}
