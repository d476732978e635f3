// Stands for another user of the cards: fills them or keeps them busy, until its input ends.
#include <cstdio>
#include <cstring>
#include <poll.h>

__global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
}

int main(int, char **words) {
    bool fills = !strcmp(words[1], "fill");
    int devices = 0;
    cudaGetDeviceCount(&devices);
    for (int device = 0; fills && device < devices; device++) {
        size_t free, total;
        void *held;
        cudaSetDevice(device);
        cudaMemGetInfo(&free, &total);
        if (cudaMalloc(&held, free - (size_t(2) << 30)) != cudaSuccess)
            return 1;
    }
    puts("ready");
    fflush(stdout);
    for (pollfd input = {0, POLLIN, 0}; poll(&input, 1, fills ? -1 : 0) == 0;) {
        for (int device = 0; device < devices; device++) {
            cudaSetDevice(device);
            spin<<<1, 1>>>(50'000'000);
        }
        cudaDeviceSynchronize();
    }
}
