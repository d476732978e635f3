#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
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

enum class Distribution {
    Block, // each part holds its own run of consecutive elements
    Copy,  // each part holds all elements
};

// Elements first to first + count - 1 of a vector, in the memory of one device.
struct Part {
    int device;
    int first, count; // count may be 0, and then data is null
    double *data;
};

// Part p lies on device p modulo the number of devices. The elements start as zero.
struct Vector {
    const int size;
    const Distribution distribution;
    std::vector<Part> parts;

    Vector(int size, Distribution distribution, int part_count); // may change the current device
    ~Vector();
    Vector(const Vector &) = delete;
};

template <typename F> void map(Vector &out, const Vector &in, F f);
template <typename F> void zip(Vector &out, const Vector &left, const Vector &right, F f);
template <typename F> double reduce(const Vector &in, F f, double identity);
void blocks_to_copies(Vector &copies, const Vector &blocks);
void sum_copies_to_blocks(Vector &blocks, const Vector &copies);
