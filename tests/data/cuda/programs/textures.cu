// Texture objects over linear memory and arrays.
#include "common.h"

__global__ void sample(float *out, cudaTextureObject_t row, cudaTextureObject_t blended,
                       cudaTextureObject_t wrapped, cudaTextureObject_t bytes) {
    int i = threadIdx.x;
    out[i] = tex1Dfetch<int2>(row, i).y;
    out[6 + i] = tex2D<float>(blended, i * 0.75f, 1.25f);
    out[12 + i] = tex2D<float>(wrapped, i * 0.25f - 0.375f, 1.25f);
    out[18 + i] = tex2D<float>(bytes, i - 0.5f, 1.5f) * 255;
}

template <class T> cudaTextureObject_t over_array(cudaTextureDesc manner) {
    T values[] = {1, 2, 3, 4, 10, 20, 30, 40};
    cudaChannelFormatDesc channels = cudaCreateChannelDesc<T>();
    cudaResourceDesc resource = {};
    cudaTextureObject_t object;
    CHECK(cudaMallocArray(&resource.res.array.array, &channels, 4, 2));
    CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, values, 4 * sizeof(T), 4 * sizeof(T),
                              2, cudaMemcpyHostToDevice));
    CHECK(cudaCreateTextureObject(&object, &resource, &manner, nullptr));
    return object;
}

int main() {
    float *out = managed<float>(24);
    int pairs[] = {1, 2, 3, 4, 5, 6, 7, 8};
    cudaResourceDesc linear = {cudaResourceTypeLinear};
    CHECK(cudaMalloc(&linear.res.linear.devPtr, sizeof pairs));
    CHECK(cudaMemcpy(linear.res.linear.devPtr, pairs, sizeof pairs, cudaMemcpyHostToDevice));
    linear.res.linear.desc = cudaCreateChannelDesc<int2>();
    linear.res.linear.sizeInBytes = sizeof pairs;
    cudaTextureDesc plain = {}, blended = {}, wrapped = {}, bytes = {};
    cudaTextureObject_t row;
    CHECK(cudaCreateTextureObject(&row, &linear, &plain, nullptr));
    blended.filterMode = cudaFilterModeLinear;
    blended.addressMode[0] = blended.addressMode[1] = cudaAddressModeClamp;
    wrapped.normalizedCoords = 1;
    bytes.readMode = cudaReadModeNormalizedFloat;
    bytes.addressMode[0] = bytes.addressMode[1] = cudaAddressModeBorder;
    sample<<<1, 6>>>(out, row, over_array<float>(blended), over_array<float>(wrapped),
                     over_array<unsigned char>(bytes));
    finish();
    for (int i = 0; i < 24; i++)
        printf("%.4g%c", out[i], i % 6 == 5 ? '\n' : ' ');
    CHECK(cudaDestroyTextureObject(row));
}
