// Calls that only change how fast a GPU is. They are recorded, and have nothing to do here.
#include "call.hpp"

cudaError_t cudaSetDeviceFlags(unsigned) {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *, cudaFuncCache) {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaMemPrefetchAsync(const void *, size_t, cudaMemLocation, unsigned, cudaStream_t) {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, cudaMemLocation) {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaProfilerStart() {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaProfilerStop() {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache) {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaFuncSetSharedMemConfig(const void *, cudaSharedMemConfig) {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void *, size_t, unsigned) {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *banks) {
    API_CALL;
    return call.give(banks, cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaStreamSetAttribute(cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue *) {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaCtxResetPersistingL2Cache() {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void *) {
    API_CALL;
    return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) {
    API_CALL;
    return cudaSuccess;
}

struct CUmemPoolHandle_st {};

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *out, int) {
    API_CALL;
    static CUmemPoolHandle_st pool;
    return call.give(out, &pool);
}
