// Prints the card's name, and the bytes a second that a copy within its memory reads and writes.
#include <cstdio>

int main() {
    const size_t bytes = size_t(1) << 30;
    char *from, *to;
    cudaDeviceProp card;
    cudaEvent_t start, end;
    if (cudaGetDeviceProperties(&card, 0) || cudaMalloc(&from, bytes) || cudaMalloc(&to, bytes) ||
        cudaMemset(from, 1, bytes) || cudaEventCreate(&start) || cudaEventCreate(&end))
        return 1;
    float best = 1e9;
    for (int round = 0; round < 20; round++) {
        float milliseconds;
        if (cudaEventRecord(start) || cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice) ||
            cudaEventRecord(end) || cudaEventSynchronize(end) ||
            cudaEventElapsedTime(&milliseconds, start, end))
            return 1;
        best = milliseconds < best ? milliseconds : best;
    }
    printf("%s\n%.0f\n", card.name, 2 * bytes / (1e-3 * best));
    return 0;
}
