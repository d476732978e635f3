// Chunks in streams, one stream that waits for another's event, a callback, and timing.
#include "common.h"

__global__ void step(int *values, int factor) { values[threadIdx.x] = values[threadIdx.x] * factor + 1; }

static void CUDART_CB note(void *values) { ((int *)values)[0] += 1000; }

int main() {
    int *host, *device;
    cudaStream_t streams[2];
    cudaEvent_t start, middle, end;
    CHECK(cudaMallocHost(&host, 32));
    CHECK(cudaMalloc(&device, 32));
    CHECK(cudaStreamCreate(&streams[0]));
    CHECK(cudaStreamCreateWithFlags(&streams[1], cudaStreamNonBlocking));
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));
    CHECK(cudaEventCreateWithFlags(&middle, cudaEventDisableTiming));
    for (int i = 0; i < 8; i++)
        host[i] = i;
    CHECK(cudaEventRecord(start, streams[0]));
    for (int i = 0; i < 2; i++) {
        CHECK(cudaMemcpyAsync(device + 4 * i, host + 4 * i, 16, cudaMemcpyHostToDevice, streams[i]));
        step<<<1, 4, 0, streams[i]>>>(device + 4 * i, 2 + i);
    }
    CHECK(cudaEventRecord(middle, streams[1]));
    CHECK(cudaStreamWaitEvent(streams[0], middle, 0));
    step<<<1, 8, 0, streams[0]>>>(device, 10);
    CHECK(cudaMemsetAsync(device + 7, 0, 4, streams[0]));
    CHECK(cudaMemcpyAsync(host, device, 32, cudaMemcpyDeviceToHost, streams[0]));
    CHECK(cudaLaunchHostFunc(streams[0], note, host));
    CHECK(cudaEventRecord(end, streams[0]));
    CHECK(cudaEventSynchronize(end));
    show("values", host, 8);
    float milliseconds;
    CHECK(cudaEventElapsedTime(&milliseconds, start, end));
    printf("time passed: %d, idle: %d\n", milliseconds > 0, cudaStreamQuery(streams[0]) == cudaSuccess);
    CHECK(cudaEventDestroy(end));
    CHECK(cudaStreamDestroy(streams[1]));
}
