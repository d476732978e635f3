// __constant__, __device__ and __managed__ variables.
#include "common.h"

struct Line {
    int slope, offset;
};

__constant__ int weights[3];
__constant__ Line line = {2, 1};
static __device__ int results[8], launches = 10;
__device__ __managed__ int tally = 5;
namespace tables {
__device__ const int squares[] = {0, 1, 4, 9, 16, 25, 36, 49};
}

__device__ int twice(int x) { return 2 * x; }
__device__ int (*chosen)(int) = twice;

__global__ void weigh() {
    static int calls;
    int i = threadIdx.x;
    results[i] = weights[i % 3] * tables::squares[i] + line.slope * chosen(i) + line.offset;
    atomicAdd(&tally, 1);
    if (i == 0)
        launches += ++calls;
}

int main() {
    int host[8] = {3, 5, 7}, count;
    CHECK(cudaMemcpyToSymbol(weights, host, sizeof weights));
    weigh<<<1, 8>>>();
    CHECK(cudaMemcpyFromSymbol(host, results, sizeof host));
    show("first", host, 8);
    count = 100;
    CHECK(cudaMemcpyToSymbol(weights, &count, sizeof count, sizeof(int)));
    weigh<<<1, 8>>>();
    void *address;
    size_t size;
    CHECK(cudaGetSymbolAddress(&address, results));
    CHECK(cudaGetSymbolSize(&size, results));
    CHECK(cudaMemcpy(host, address, size, cudaMemcpyDeviceToHost));
    show("second", host, 8);
    CHECK(cudaMemcpyFromSymbol(&count, launches, sizeof count));
    finish();
    printf("%d %d\n", count, tally);
}
