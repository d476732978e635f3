#include <cuda_runtime.h>

extern "C" void print(const int *on_device);
void launch(int *values);

int main() {
    int *values;
    cudaMalloc(&values, COUNT * sizeof(int));
    launch(values);
    print(values);
}
