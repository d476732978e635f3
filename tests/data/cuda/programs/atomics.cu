// Every atomic, and those that programs build from atomicCAS.
#include "common.h"

struct Totals {
    int sum, difference, least, greatest, anded, ored, xored, exchanged;
    unsigned up, down;
    unsigned long long wide;
    float real, highest;
    double precise;
};

__device__ void atomic_max(float *address, float value) {
    int *bits = (int *)address, old = *bits, assumed;
    do {
        assumed = old;
        old = atomicCAS(bits, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
    } while (old != assumed);
}

__global__ void update(Totals *t) {
    __shared__ float highest;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x == 0)
        highest = 0;
    __syncthreads();
    atomicAdd(&t->sum, i);
    atomicSub(&t->difference, 2);
    atomicMin(&t->least, 7 - i);
    atomicMax(&t->greatest, i % 777);
    atomicAnd(&t->anded, ~(1 << i % 8));
    atomicOr(&t->ored, 1 << i % 12);
    atomicXor(&t->xored, i * i);
    atomicExch(&t->exchanged, 9);
    atomicInc(&t->up, 29);
    atomicDec(&t->down, 29);
    atomicAdd(&t->wide, 1ull << 33);
    atomicAdd(&t->real, 0.5f);
    atomicAdd(&t->precise, 0.25);
    atomic_max(&highest, i * 1.5f);
    __syncthreads();
    if (threadIdx.x == 0)
        atomic_max(&t->highest, highest);
}

int main() {
    Totals *t = managed<Totals>(1);
    t->anded = 0xfff;
    update<<<10, 100>>>(t);
    finish();
    show("ints", &t->sum, 10);
    printf("%llu %g %g %g\n", t->wide, t->real, t->highest, t->precise);
}
