// Pinned, mapped, registered, managed and pitched memory.
#include "common.h"

__global__ void count_up(int *values, int from) { values[threadIdx.x] += from + threadIdx.x; }

__global__ void mark_rows(char *rows, size_t pitch) {
    ((int *)(rows + threadIdx.y * pitch))[threadIdx.x] += 10 * threadIdx.y;
}

static int kind_of(const void *memory) {
    cudaPointerAttributes attributes;
    CHECK(cudaPointerGetAttributes(&attributes, memory));
    return attributes.type;
}

int main() {
    int *pinned, *mapped, *seen, *plain = (int *)calloc(4096, 4), *shared = managed<int>(4);
    CHECK(cudaMallocHost(&pinned, 16));
    CHECK(cudaHostAlloc(&mapped, 16, cudaHostAllocMapped));
    memset(pinned, 0, 16);
    memset(mapped, 0, 16);
    CHECK(cudaHostGetDevicePointer(&seen, mapped, 0));
    count_up<<<1, 4>>>(pinned, 10);
    count_up<<<1, 4>>>(seen, 20);
    CHECK(cudaHostRegister(plain, 4096 * 4, cudaHostRegisterMapped));
    CHECK(cudaHostGetDevicePointer(&seen, plain, 0));
    count_up<<<1, 4>>>(seen, 30);
    count_up<<<1, 4>>>(shared, 40);
    finish();
    show("pinned", pinned, 4), show("mapped", mapped, 4);
    show("registered", plain, 4), show("managed", shared, 4);

    int table[3][5] = {{1, 2, 3, 4, 5}, {1, 1, 1, 1, 1}};
    char *rows;
    size_t pitch;
    CHECK(cudaMallocPitch(&rows, &pitch, sizeof table[0], 3));
    CHECK(cudaMemset2D(rows, pitch, 0xff, sizeof table[0], 3));
    CHECK(cudaMemcpy2D(rows, pitch, table, sizeof table[0], sizeof table[0], 2, cudaMemcpyHostToDevice));
    mark_rows<<<1, dim3(5, 3)>>>(rows, pitch);
    CHECK(cudaMemcpy2D(table, sizeof table[0], rows, pitch, sizeof table[0], 3, cudaMemcpyDeviceToHost));
    for (int *row : table)
        show("row", row, 5);

    printf("kinds %d %d %d %d %d\n", kind_of(table), kind_of(pinned), kind_of(plain), kind_of(rows), kind_of(shared));
    CHECK(cudaHostUnregister(plain));
    CHECK(cudaFreeHost(pinned));
}
