// cuRAND gives the numbers that it gives on a GPU.
#include "common.h"
#include <curand.h>
#include <curand_kernel.h>

template <class State> __global__ void draw(double *out) {
    State state;
    curand_init(1234567890123, threadIdx.x * 1001, threadIdx.x * 77, &state);
    out += threadIdx.x * 5;
    out[0] = curand(&state) % 10000;
    out[1] = curand_uniform(&state);
    out[2] = curand_uniform_double(&state);
    out[3] = curand_normal(&state);
    out[4] = curand_normal(&state);
}

int main() {
    double *out = managed<double>(10000);
    float *floats = managed<float>(10000);
    draw<curandState><<<1, 2>>>(out);
    draw<curandStatePhilox4_32_10_t><<<1, 2>>>(out + 10);
    finish();
    for (int i = 0; i < 20; i++)
        printf("%.3f%c", out[i], i % 5 == 4 ? '\n' : ' ');
    curandGenerator_t generator;
    CHECK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
    CHECK(curandSetPseudoRandomGeneratorSeed(generator, 42));
    CHECK(curandGenerateUniform(generator, floats, 5000));
    CHECK(curandGenerateUniform(generator, floats + 5000, 5000));
    CHECK(curandGenerateNormalDouble(generator, out, 10000, 1, 2));
    finish();
    for (int i = 0; i < 10000; i += 3333)
        printf("%.4f %.4f\n", floats[i], out[i]);
    CHECK(curandDestroyGenerator(generator));
}
