// Graphs by capture and node by node, and launches through a kernel's address.
#include "common.h"

template <int factor> __global__ void step(int *values, int more) {
    values[threadIdx.x] = values[threadIdx.x] * factor + more;
}

int main() {
    int *values = managed<int>(4), *copy = managed<int>(4), more = 5;
    cudaStream_t first, second;
    cudaEvent_t fork, join;
    cudaGraph_t captured, built;
    cudaGraphExec_t ready;
    CHECK(cudaStreamCreate(&first) || cudaStreamCreate(&second));
    CHECK(cudaEventCreate(&fork) || cudaEventCreate(&join));
    CHECK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    step<2><<<1, 4, 0, first>>>(values, 1);
    CHECK(cudaEventRecord(fork, first) || cudaStreamWaitEvent(second, fork));
    CHECK(cudaMemcpyAsync(copy, values, 16, cudaMemcpyDeviceToDevice, second));
    CHECK(cudaEventRecord(join, second) || cudaStreamWaitEvent(first, join));
    step<1><<<1, 2, 0, first>>>(values, 10);
    CHECK(cudaStreamEndCapture(first, &captured));
    show("captured, not run", values, 4);
    CHECK(cudaGraphInstantiate(&ready, captured, nullptr, nullptr, 0));
    CHECK(cudaGraphLaunch(ready, first) || cudaGraphLaunch(ready, first));
    finish();
    show("values", values, 4);
    show("copy", copy, 4);

    void *arguments[] = {&values, &more};
    cudaKernelNodeParams launch = {(void *)step<3>, 1, 3, 0, arguments, nullptr};
    cudaMemsetParams fill = {values, 0, 300, 4, 4, 1};
    cudaGraphNode_t nodes[3];
    CHECK(cudaGraphCreate(&built, 0) || cudaGraphAddMemsetNode(nodes, built, nullptr, 0, &fill));
    CHECK(cudaGraphAddKernelNode(nodes + 1, built, nodes, 1, &launch));
    more = 7;
    CHECK(cudaGraphAddChildGraphNode(nodes + 2, built, nodes + 1, 1, captured));
    CHECK(cudaGraphExecDestroy(ready) || cudaGraphInstantiate(&ready, built));
    CHECK(cudaGraphDestroy(built) || cudaGraphLaunch(ready, first));
    CHECK(cudaLaunchKernel(step<1>, 1, 1, arguments, 0, first));
    finish();
    show("built", values, 4);

    cudaFuncAttributes attributes;
    int integrated, widest;
    CHECK(cudaFuncGetAttributes(&attributes, step<1>));
    CHECK(cudaDeviceGetAttribute(&integrated, cudaDevAttrIntegrated, 0));
    CHECK(cudaDeviceGetAttribute(&widest, cudaDevAttrMaxTexture2DWidth, 0));
    printf("%d %d %d\n", attributes.maxThreadsPerBlock, integrated, widest);
}
