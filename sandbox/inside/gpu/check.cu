// The health check: runs a small kernel on each visible GPU, and prints its free and total bytes.
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr unsigned BLOCKS = 1024, THREADS = 256;

__global__ void square(unsigned *values) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = i * i;
}

static void insist(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    exit(1);
}

static void check(cudaError_t status) {
    insist(status == cudaSuccess, cudaGetErrorString(status));
}

int main(int count, char **words) {
    for (int device = 0; count > 1 && device < atoi(words[1]); device++) {
        std::vector<unsigned> squares(BLOCKS * THREADS);
        size_t bytes = squares.size() * sizeof(unsigned), free, total;
        unsigned *values;
        check(cudaSetDevice(device));
        check(cudaMalloc(&values, bytes));
        square<<<BLOCKS, THREADS>>>(values);
        check(cudaGetLastError());
        check(cudaMemcpy(squares.data(), values, bytes, cudaMemcpyDeviceToHost));
        for (unsigned i = 0; i < squares.size(); i++)
            insist(squares[i] == i * i, "a test kernel gave a wrong result");
        check(cudaMemGetInfo(&free, &total));
        printf("%zu %zu\n", free, total);
    }
}
