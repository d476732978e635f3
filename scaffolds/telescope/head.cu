#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_runtime.h>
#include <mpi.h>

// Wrap CUDA calls in this to stop at the first error.
#define CHECK(call) stop_on_error(call, __FILE__, __LINE__)

inline void stop_on_error(cudaError_t status, const char *file, int line) {
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(status));
    MPI_Abort(MPI_COMM_WORLD, 1);
}

// A pair of antennas, and where it falls on the grid at frequency 1, in cells from the centre.
struct Baseline {
    int a, b;
    float u, v;
};

// At frequency f, an antenna multiplies its signal by amplitude * exp(i (phase + delay * f)).
struct Gain {
    float amplitude, phase, delay;
};

// The same on every rank, for the whole run.
struct Telescope {
    int antennas, baselines, channels;
    int size;                 // the grid and the image are size x size; it is even
    const Baseline *baseline; // in host memory
};

// In host memory on rank 0; null on the other ranks.
struct Batch {
    const Gain *gain;         // one for each antenna
    const float2 *visibility; // visibility[channel * baselines + k]; x is the real part
};

__host__ __device__ inline float frequency(int channel, int channels) {
    return 1 + float(channel) / channels;
}

void start(const Telescope &telescope);
void make_image(const Telescope &telescope, Batch batch, float *image);
void finish();
