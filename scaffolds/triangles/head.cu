#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <cuda_runtime.h>

// Wrap CUDA calls in this to stop at the first error.
#define CHECK(call)                                                                                \
    do {                                                                                           \
        const cudaError_t check_status = (call);                                                   \
        if (check_status != cudaSuccess) {                                                         \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(check_status));  \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

struct Edge {
    int a, b;
};

long long count_triangles(const Edge *edges, int edge_count, int vertex_count);
