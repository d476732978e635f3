#include <cuda_runtime_api.h>
#include <stdio.h>

void print(const int *on_device) {
    int new[4];
    cudaMemcpy(new, on_device, sizeof new, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", new[0], new[1], new[2], new[3]);
}
