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

constexpr double DT = 0.1;  // the time step, over the square of a cell's width
constexpr double LAYER = 1; // the thickness of the top layer, in which sand and mud mix

// All arrays are in device memory, and cell (x, y) is at y * nx + x.
struct Basin {
    int nx, ny;
    const double *alpha, *beta; // how easily sand and mud move, in each cell
};

struct State {
    double *h, *s; // the height, and the fraction of sand
};

void advance(Basin basin, State now, State next);
