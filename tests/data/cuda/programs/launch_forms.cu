// The ways in which a launch can be written.
#include "common.h"

#include <algorithm>
using namespace std;

#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

struct Pair {
    int first, second;
};
template <class T> struct Box {
    T value;
};

__global__ void put(int *out, int value = 1);
__global__ void put(int *out, int value) { *out = value; }
__global__ void put(int *out, Pair pair, const int *nothing) { *out = pair.first + pair.second + !nothing; }
extern "C" __global__ void __launch_bounds__(64, 2) bounded(int out[]) { out[0] = min(4, blockDim.x); }

namespace outer {
template <class T, int amount = 5> static __global__ void add(int *out, T box) { *out = box.value + amount; }
} // namespace outer

template <class... Ts> void __global__ count(int *out, Ts... values) { *out = sizeof...(values); }

__global__ void change_argument(int *out, int n) {
    n += threadIdx.x;
    __syncthreads();
    atomicAdd(out, n);
}

int main() {
    int *out = managed<int>(14), *next = out, evaluated = 0;
    void (*table[])(int *, int) = {put, change_argument};
    put<<<1, 1>>>(next++);
    put <<< 1, 1 >>> (next++, 2.9);
    put<<<1, 1>>>(next++, {1, 1}, NULL);
    bounded<<<1, 64>>>(next++);
    outer::add<<<1, 1>>>(next++, Box<int>{0});
    ::outer::add<Box<int>, (8 >> 1)><<<8 >> 3, max(1, 0)>>>(next++, {2});
    outer::add<Box<int>><<<dim3(1, 1),
                           dim3{1}>>>(next++,
                                      Box<int>{2});
    if (evaluated)
        put<<<1, 1>>>(next++, -1);
    else
        (*table[0])<<<1, 1>>>(next++, 8);
    table[0]<<<1, 1, 0, 0>>>(next++, 9);
    LAUNCH(put, next++, 10);
    count<<<1, 1>>>(next++, 1, 2.0, 'c');
    change_argument<<<2, 4>>>(next++, ++evaluated);
    put<< <1, 1>> >(next++, sizeof "<<<1, 1>>> __shared__" + sizeof R"x(")<<<)x" + 1'000);
    finish();
    show("out", out, 13);
    printf("%d\n", evaluated);
}
