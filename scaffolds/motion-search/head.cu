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

constexpr int MACROBLOCK = 16, MAX_RANGE = 32;

// Brightness only. Pixel (x, y) is pixels[y * width + x], in device memory.
struct Frame {
    int width, height; // multiples of MACROBLOCK
    const uint8_t *pixels;
};

// A macroblock at (x, y) is predicted by the previous frame at (x + dx, y + dy).
struct Motion {
    int dx, dy;
};

void full_search(Frame current, Frame previous, int range, Motion *vectors);
void fast_search(Frame current, Frame previous, int range, Motion *vectors);
