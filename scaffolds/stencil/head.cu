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

// How far each stencil reaches from its cell.
constexpr int R1 = 8, R2 = 3, R3 = 4;

// Pass these to kernels by value: arguments lie in constant memory.
struct Weights1D {
    float at[2 * R1 + 1]; // at[R1 + dx]
};

struct Weights2D {
    float at[2 * R2 + 1][2 * R2 + 1]; // at[R2 + dy][R2 + dx]
};

struct Weights3D {
    float x[2 * R3 + 1], y[2 * R3 + 1], z[2 * R3 + 1]; // x[R3 + dx], and so on
};

void stencil_1d(const float *in, float *out, int nx, Weights1D weights);
void stencil_2d(const float *in, float *out, int nx, int ny, Weights2D weights);
void stencil_3d(const float *in, float *out, int nx, int ny, int nz, Weights3D weights);
