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

// A graph as a square matrix in compressed rows: row i has an entry in column j for an edge j -> i.
// All pointers are to device memory.
struct Matrix {
    int size;              // rows, and vertices
    const int *start;      // row i has the entries start[i] to start[i + 1] - 1
    const int *column;     // of each entry; rising within a row
    const int *weight;     // of each entry; from 1 to 1000
    const int *out_degree; // of each vertex: the entries in its column
};

// The distance of a vertex that cannot be reached.
constexpr int UNREACHED = INT_MAX;
constexpr double DAMPING = 0.85;

// y[i] = the sum, by op.add, of op.multiply(i, weight, x[column]) over the entries of row i.
// An Op has these members:
//     using Value = ...;    // int, long long, float or double
//     __device__ Value zero() const;
//     __device__ Value add(Value a, Value b) const;    // associative and commutative
//     __device__ Value multiply(int row, int weight, X x) const;
template <typename Op, typename X>
void spmv(Matrix matrix, Op op, const X *x, typename Op::Value *y);

void breadth_first(Matrix graph, int source, int *hops);
void shortest_paths(Matrix graph, int source, int *distances);
void page_rank(Matrix graph, int rounds, double *ranks);
void count_triangles(Matrix graph, int *triangles);
