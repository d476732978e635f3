// The C++ forms of the runtime API. Each ends in a call that is recorded under the same name.
#pragma once

#include "api.h"
#include "callable.hpp"

// Programs include the runtime's header inside extern "C" now and then.
extern "C++" {

#include <utility> // as the real header does

#define PARGRADE_CALL template <class T> PARGRADE_INLINE cudaError_t

PARGRADE_CALL cudaMalloc(T **out, size_t size) {
    return cudaMalloc((void **)out, size);
}
PARGRADE_CALL cudaMallocAsync(T **out, size_t size, cudaStream_t stream) {
    return cudaMallocAsync((void **)out, size, stream);
}
PARGRADE_CALL cudaMallocPitch(T **out, size_t *pitch, size_t width, size_t height) {
    return cudaMallocPitch((void **)out, pitch, width, height);
}
PARGRADE_CALL cudaMallocManaged(T **out, size_t size, unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged((void **)out, size, flags);
}
PARGRADE_CALL cudaMallocHost(T **out, size_t size, unsigned = 0) {
    return cudaMallocHost((void **)out, size);
}
PARGRADE_CALL cudaHostAlloc(T **out, size_t size, unsigned flags) {
    return cudaHostAlloc((void **)out, size, flags);
}
PARGRADE_CALL cudaHostGetDevicePointer(T **out, void *memory, unsigned flags) {
    return cudaHostGetDevicePointer((void **)out, memory, flags);
}

PARGRADE_CALL cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpyToSymbol((const void *)&symbol, from, size, offset, kind);
}
PARGRADE_CALL cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size,
                                      size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                      cudaStream_t stream = 0) {
    return cudaMemcpyToSymbolAsync((const void *)&symbol, from, size, offset, kind, stream);
}
PARGRADE_CALL cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                   cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cudaMemcpyFromSymbol(to, (const void *)&symbol, size, offset, kind);
}
PARGRADE_CALL cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                        cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                        cudaStream_t stream = 0) {
    return cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, size, offset, kind, stream);
}
PARGRADE_CALL cudaGetSymbolAddress(void **out, const T &symbol) {
    return cudaGetSymbolAddress(out, (const void *)&symbol);
}
PARGRADE_CALL cudaGetSymbolSize(size_t *size, const T &symbol) {
    return cudaGetSymbolSize(size, (const void *)&symbol);
}

PARGRADE_CALL cudaFuncSetCacheConfig(T *kernel, cudaFuncCache preference) {
    return cudaFuncSetCacheConfig((const void *)kernel, preference);
}
PARGRADE_CALL cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig banks) {
    return cudaFuncSetSharedMemConfig((const void *)kernel, banks);
}
PARGRADE_CALL cudaFuncGetAttributes(cudaFuncAttributes *out, T *kernel) {
    return cudaFuncGetAttributes(out, (const void *)kernel);
}
PARGRADE_CALL cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared = 0, cudaStream_t stream = 0) {
    return cudaLaunchKernel((const void *)pargrade_cuda::callable(kernel), grid, block, arguments,
                            shared, stream);
}
PARGRADE_CALL cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                          size_t shared = 0, cudaStream_t stream = 0) {
    return cudaLaunchCooperativeKernel((const void *)pargrade_cuda::callable(kernel), grid, block,
                                       arguments, shared, stream);
}
PARGRADE_CALL cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
PARGRADE_CALL cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T *kernel, int threads,
                                                            size_t shared) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads,
                                                         shared);
}
PARGRADE_CALL cudaOccupancyMaxPotentialBlockSize(int *blocks, int *threads, T *kernel,
                                                 size_t shared = 0, int most_threads = 0) {
    return cudaOccupancyMaxPotentialBlockSize(blocks, threads, (const void *)kernel, shared,
                                              most_threads);
}

cudaError_t cudaEventCreate(cudaEvent_t *out, unsigned flags);

// The forms from before CUDA 13, which name a device by its number.
PARGRADE_INLINE cudaError_t cudaMemPrefetchAsync(const void *memory, size_t size, int device,
                                                 cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(memory, size, {cudaMemLocationTypeDevice, device}, 0, stream);
}
PARGRADE_INLINE cudaError_t cudaMemAdvise(const void *memory, size_t size, cudaMemoryAdvise advice,
                                          int device) {
    return cudaMemAdvise(memory, size, advice, {cudaMemLocationTypeDevice, device});
}
}
