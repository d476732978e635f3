// C++ in kernels: functors, lambdas, virtual calls, the heap, and arguments that own things.
#include "common.h"

#include <memory>

#ifdef __CUDACC__
#define BOTH __host__ __device__
#else
#error "__CUDACC__ is not defined"
#endif

struct Affine {
    int slope, offset;
    BOTH Affine(int slope, int offset) : slope{slope}, offset(offset) {}
    BOTH int operator()(int x) const { return slope * x + offset; }
};

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {}
};
struct Square : Shape {
    int side;
    __device__ explicit Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
};

// Its copies are counted on the host, so threads must not make any.
struct Vector {
    std::shared_ptr<int> owner;
    int *values;
};

template <class Function> __global__ void map(int *out, Function function) { out[threadIdx.x] = function(threadIdx.x); }

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__global__ void objects(Vector vector) {
    __shared__ float4 quads[4];
    quads[threadIdx.x] = make_float4(1, 2, 3, threadIdx.x);
    __syncthreads();
    auto next = [=] { return quads[(threadIdx.x + 1) % 4]; };
    Shape *shape = new Square(threadIdx.x);
    int *scratch = (int *)malloc(2 * sizeof(int)), local[50] = {};
    scratch[1] = shape->area();
    local[scratch[1]] = 100 * (int)next().w;
    vector.values[threadIdx.x] = scratch[1] + local[threadIdx.x * threadIdx.x];
    free(scratch);
    delete shape;
}

__global__ void by_reference(Affine &affine, const int &amount) { affine.offset += amount; }

int main() {
    int *out = managed<int>(4), base = 10;
    map<<<1, 4>>>(out, Affine(3, 1));
    finish();
    show("functor", out, 4);
    map<<<1, 4>>>(out, [=] __device__(int i) { return fibonacci(base + i); });
    finish();
    show("lambda", out, 4);
    Vector vector = {std::make_shared<int>(), out};
    objects<<<1, 4>>>(vector);
    finish();
    show("objects", out, 4);
    Affine *affine = new (managed<int>(2)) Affine(2, 2);
    by_reference<<<1, 1>>>(*affine, out[0]);
    finish();
    printf("%ld %d\n", vector.owner.use_count(), (*affine)(2));
}
