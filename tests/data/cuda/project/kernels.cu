extern __device__ int factor;
extern __device__ int scaled(int value);

__global__ void fill(int *values) { values[threadIdx.x] = scaled(threadIdx.x) + factor; }

void launch(int *values) { fill<<<1, COUNT>>>(values); }
