// Calls that fail, and what they return.
#include "common.h"

#define TRY(call) report(#call, call)

__constant__ int table[4];
__global__ void nothing() {}

static void report(const char *call, cudaError_t error) {
    cudaError_t peeked = cudaPeekAtLastError(), last = cudaGetLastError();
    printf("%s: %d %s, %s; then %d %d %d\n", call, error, cudaGetErrorName(error), cudaGetErrorString(error), peeked, last, cudaGetLastError());
}

int main() {
    int host[8] = {}, *device, *other, *pinned;
    float time;
    cudaEvent_t event;
    TRY(cudaMalloc(&device, 16));
    TRY(cudaMalloc(&other, size_t(1) << 50));
    TRY(cudaMalloc(&other, 0));
    TRY(cudaMallocHost(&pinned, 16));
    TRY(cudaMemcpy(device, host, 32, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy(host, device + 1, 16, cudaMemcpyDeviceToHost));
    TRY(cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToHost));
    TRY(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToDevice));
    TRY(cudaMemcpy(host, host + 4, 16, cudaMemcpyDeviceToHost));
    TRY(cudaMemcpy(host, host + 4, 16, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy(device, device + 2, 8, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy(device, device + 2, 8, cudaMemcpyDeviceToHost));
    TRY(cudaMemcpy(host, device, 16, cudaMemcpyHostToHost));
    TRY(cudaMemcpy(pinned, device, 16, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy(NULL, host, 16, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    TRY(cudaMemset(host, 0, 16));
    TRY(cudaMemset(device, 0, 17));
    TRY(cudaMemcpyToSymbol(table, host, 32));
    TRY(cudaMemcpyToSymbol(host, host, 4));
    TRY(cudaMemcpyToSymbol("table", host, 4));
    TRY(cudaSetDevice(99));
    TRY(cudaDeviceEnablePeerAccess(0, 0));
    TRY(cudaEventCreate(&event));
    TRY(cudaEventElapsedTime(&time, event, event));
    TRY(cudaFree(host));
    TRY(cudaFree(device + 1));
    TRY(cudaFree(pinned));
    TRY(cudaFreeHost(device));
    TRY(cudaFree(NULL));
    TRY(cudaFree(device));
    TRY(cudaFree(device));
}
