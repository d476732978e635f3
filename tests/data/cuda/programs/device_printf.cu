// What kernels print appears when the host waits, and not at all if it never does.
#include "common.h"

__global__ void greet(const char *nothing) {
    const char *words[] = {"zero", "one", "two"};
    for (int turn = 0; turn < 3; turn++) {
        if (threadIdx.x == turn)
            printf("%s: %-4s %03d %5.2f %c %llx %d\n", __func__, words[turn], turn, turn / 3.0f, "abc"[turn], 1ull << 40, !nothing);
        __syncthreads();
    }
}

__global__ void late() { printf("never seen\n"); }

int main() {
    greet<<<1, 3>>>(0);
    printf("the host goes on\n");
    finish();
    printf("the host has waited\n");
    late<<<1, 1>>>();
}
