// Four parts dealt to the devices that there are, with peer copies and a constant on each.
#include "common.h"

__constant__ int owner;

__global__ void fill(int *part, int number, int device) { part[threadIdx.x] = owner == device ? 10 * number + threadIdx.x : -1; }
__global__ void add(int *sum, const int *part) { sum[threadIdx.x] += part[threadIdx.x]; }

int main() {
    int devices, *parts[4], *gathered, host[12];
    CHECK(cudaGetDeviceCount(&devices));
    for (int device = 0; device < devices; device++) {
        CHECK(cudaSetDevice(device));
        CHECK(cudaMemcpyToSymbol(owner, &device, sizeof device));
    }
    for (int i = 0; i < 4; i++) {
        CHECK(cudaSetDevice(i % devices));
        CHECK(cudaMalloc(&parts[i], 12));
        fill<<<1, 3>>>(parts[i], i, i % devices);
        finish();
    }
    CHECK(cudaSetDevice(0));
    CHECK(cudaMalloc(&gathered, 48));
    for (int i = 0; i < 4; i++)
        CHECK(cudaMemcpyPeer(gathered + 3 * i, 0, parts[i], i % devices, 12));
    CHECK(cudaMemcpy(host, gathered, 48, cudaMemcpyDeviceToHost));
    show("gathered", host, 12);
    for (int i = 1; i < 4; i++) {
        int direct = 0;
        if (i < devices)
            CHECK(cudaDeviceCanAccessPeer(&direct, 0, i));
        if (direct)
            CHECK(cudaDeviceEnablePeerAccess(i, 0));
        add<<<1, 3>>>(parts[0], direct ? parts[i] : gathered + 3 * i);
    }
    CHECK(cudaMemcpy(host, parts[0], 12, cudaMemcpyDeviceToHost));
    show("sums", host, 3);
    cudaDeviceProp properties;
    CHECK(cudaGetDeviceProperties(&properties, devices - 1));
    printf("%d %d %zu\n", properties.warpSize, properties.maxThreadsPerBlock, properties.sharedMemPerBlock);
}
