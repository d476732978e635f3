// What a program can ask about a device, in CUDA 11 to 13.
#pragma once

#include "errors.h"

#include <stddef.h>

// Each attribute with its number, and the field of cudaDeviceProp that holds it.
#define PARGRADE_CUDA_ATTRIBUTES(X)                                                                \
    X(cudaDevAttrMaxThreadsPerBlock, 1, maxThreadsPerBlock)                                        \
    X(cudaDevAttrMaxBlockDimX, 2, maxThreadsDim[0])                                                \
    X(cudaDevAttrMaxBlockDimY, 3, maxThreadsDim[1])                                                \
    X(cudaDevAttrMaxBlockDimZ, 4, maxThreadsDim[2])                                                \
    X(cudaDevAttrMaxGridDimX, 5, maxGridSize[0])                                                   \
    X(cudaDevAttrMaxGridDimY, 6, maxGridSize[1])                                                   \
    X(cudaDevAttrMaxGridDimZ, 7, maxGridSize[2])                                                   \
    X(cudaDevAttrMaxSharedMemoryPerBlock, 8, sharedMemPerBlock)                                    \
    X(cudaDevAttrTotalConstantMemory, 9, totalConstMem)                                            \
    X(cudaDevAttrWarpSize, 10, warpSize)                                                           \
    X(cudaDevAttrMaxPitch, 11, memPitch)                                                           \
    X(cudaDevAttrMaxRegistersPerBlock, 12, regsPerBlock)                                           \
    X(cudaDevAttrClockRate, 13, clockRate)                                                         \
    X(cudaDevAttrTextureAlignment, 14, textureAlignment)                                           \
    X(cudaDevAttrGpuOverlap, 15, deviceOverlap)                                                    \
    X(cudaDevAttrMultiProcessorCount, 16, multiProcessorCount)                                     \
    X(cudaDevAttrKernelExecTimeout, 17, kernelExecTimeoutEnabled)                                  \
    X(cudaDevAttrIntegrated, 18, integrated)                                                       \
    X(cudaDevAttrCanMapHostMemory, 19, canMapHostMemory)                                           \
    X(cudaDevAttrComputeMode, 20, computeMode)                                                     \
    X(cudaDevAttrMaxTexture1DWidth, 21, maxTexture1D)                                              \
    X(cudaDevAttrMaxTexture2DWidth, 22, maxTexture2D[0])                                           \
    X(cudaDevAttrMaxTexture2DHeight, 23, maxTexture2D[1])                                          \
    X(cudaDevAttrMaxTexture3DWidth, 24, maxTexture3D[0])                                           \
    X(cudaDevAttrMaxTexture3DHeight, 25, maxTexture3D[1])                                          \
    X(cudaDevAttrMaxTexture3DDepth, 26, maxTexture3D[2])                                           \
    X(cudaDevAttrMaxTexture2DLayeredWidth, 27, maxTexture2DLayered[0])                             \
    X(cudaDevAttrMaxTexture2DLayeredHeight, 28, maxTexture2DLayered[1])                            \
    X(cudaDevAttrMaxTexture2DLayeredLayers, 29, maxTexture2DLayered[2])                            \
    X(cudaDevAttrSurfaceAlignment, 30, surfaceAlignment)                                           \
    X(cudaDevAttrConcurrentKernels, 31, concurrentKernels)                                         \
    X(cudaDevAttrEccEnabled, 32, ECCEnabled)                                                       \
    X(cudaDevAttrPciBusId, 33, pciBusID)                                                           \
    X(cudaDevAttrPciDeviceId, 34, pciDeviceID)                                                     \
    X(cudaDevAttrTccDriver, 35, tccDriver)                                                         \
    X(cudaDevAttrMemoryClockRate, 36, memoryClockRate)                                             \
    X(cudaDevAttrGlobalMemoryBusWidth, 37, memoryBusWidth)                                         \
    X(cudaDevAttrL2CacheSize, 38, l2CacheSize)                                                     \
    X(cudaDevAttrMaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor)                     \
    X(cudaDevAttrAsyncEngineCount, 40, asyncEngineCount)                                           \
    X(cudaDevAttrUnifiedAddressing, 41, unifiedAddressing)                                         \
    X(cudaDevAttrMaxTexture1DLayeredWidth, 42, maxTexture1DLayered[0])                             \
    X(cudaDevAttrMaxTexture1DLayeredLayers, 43, maxTexture1DLayered[1])                            \
    X(cudaDevAttrMaxTexture2DGatherWidth, 45, maxTexture2DGather[0])                               \
    X(cudaDevAttrMaxTexture2DGatherHeight, 46, maxTexture2DGather[1])                              \
    X(cudaDevAttrMaxTexture3DWidthAlt, 47, maxTexture3DAlt[0])                                     \
    X(cudaDevAttrMaxTexture3DHeightAlt, 48, maxTexture3DAlt[1])                                    \
    X(cudaDevAttrMaxTexture3DDepthAlt, 49, maxTexture3DAlt[2])                                     \
    X(cudaDevAttrPciDomainId, 50, pciDomainID)                                                     \
    X(cudaDevAttrTexturePitchAlignment, 51, texturePitchAlignment)                                 \
    X(cudaDevAttrMaxTextureCubemapWidth, 52, maxTextureCubemap)                                    \
    X(cudaDevAttrMaxTextureCubemapLayeredWidth, 53, maxTextureCubemapLayered[0])                   \
    X(cudaDevAttrMaxTextureCubemapLayeredLayers, 54, maxTextureCubemapLayered[1])                  \
    X(cudaDevAttrMaxSurface1DWidth, 55, maxSurface1D)                                              \
    X(cudaDevAttrMaxSurface2DWidth, 56, maxSurface2D[0])                                           \
    X(cudaDevAttrMaxSurface2DHeight, 57, maxSurface2D[1])                                          \
    X(cudaDevAttrMaxSurface3DWidth, 58, maxSurface3D[0])                                           \
    X(cudaDevAttrMaxSurface3DHeight, 59, maxSurface3D[1])                                          \
    X(cudaDevAttrMaxSurface3DDepth, 60, maxSurface3D[2])                                           \
    X(cudaDevAttrMaxSurface1DLayeredWidth, 61, maxSurface1DLayered[0])                             \
    X(cudaDevAttrMaxSurface1DLayeredLayers, 62, maxSurface1DLayered[1])                            \
    X(cudaDevAttrMaxSurface2DLayeredWidth, 63, maxSurface2DLayered[0])                             \
    X(cudaDevAttrMaxSurface2DLayeredHeight, 64, maxSurface2DLayered[1])                            \
    X(cudaDevAttrMaxSurface2DLayeredLayers, 65, maxSurface2DLayered[2])                            \
    X(cudaDevAttrMaxSurfaceCubemapWidth, 66, maxSurfaceCubemap)                                    \
    X(cudaDevAttrMaxSurfaceCubemapLayeredWidth, 67, maxSurfaceCubemapLayered[0])                   \
    X(cudaDevAttrMaxSurfaceCubemapLayeredLayers, 68, maxSurfaceCubemapLayered[1])                  \
    X(cudaDevAttrMaxTexture1DLinearWidth, 69, maxTexture1DLinear)                                  \
    X(cudaDevAttrMaxTexture2DLinearWidth, 70, maxTexture2DLinear[0])                               \
    X(cudaDevAttrMaxTexture2DLinearHeight, 71, maxTexture2DLinear[1])                              \
    X(cudaDevAttrMaxTexture2DLinearPitch, 72, maxTexture2DLinear[2])                               \
    X(cudaDevAttrMaxTexture2DMipmappedWidth, 73, maxTexture2DMipmap[0])                            \
    X(cudaDevAttrMaxTexture2DMipmappedHeight, 74, maxTexture2DMipmap[1])                           \
    X(cudaDevAttrComputeCapabilityMajor, 75, major)                                                \
    X(cudaDevAttrComputeCapabilityMinor, 76, minor)                                                \
    X(cudaDevAttrMaxTexture1DMipmappedWidth, 77, maxTexture1DMipmap)                               \
    X(cudaDevAttrStreamPrioritiesSupported, 78, streamPrioritiesSupported)                         \
    X(cudaDevAttrGlobalL1CacheSupported, 79, globalL1CacheSupported)                               \
    X(cudaDevAttrLocalL1CacheSupported, 80, localL1CacheSupported)                                 \
    X(cudaDevAttrMaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor)                 \
    X(cudaDevAttrMaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor)                         \
    X(cudaDevAttrManagedMemory, 83, managedMemory)                                                 \
    X(cudaDevAttrIsMultiGpuBoard, 84, isMultiGpuBoard)                                             \
    X(cudaDevAttrMultiGpuBoardGroupID, 85, multiGpuBoardGroupID)                                   \
    X(cudaDevAttrHostNativeAtomicSupported, 86, hostNativeAtomicSupported)                         \
    X(cudaDevAttrSingleToDoublePrecisionPerfRatio, 87, singleToDoublePrecisionPerfRatio)           \
    X(cudaDevAttrPageableMemoryAccess, 88, pageableMemoryAccess)                                   \
    X(cudaDevAttrConcurrentManagedAccess, 89, concurrentManagedAccess)                             \
    X(cudaDevAttrComputePreemptionSupported, 90, computePreemptionSupported)                       \
    X(cudaDevAttrCanUseHostPointerForRegisteredMem, 91, canUseHostPointerForRegisteredMem)         \
    X(cudaDevAttrCooperativeLaunch, 95, cooperativeLaunch)                                         \
    X(cudaDevAttrCooperativeMultiDeviceLaunch, 96, cooperativeMultiDeviceLaunch)                   \
    X(cudaDevAttrMaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin)                         \
    X(cudaDevAttrHostRegisterSupported, 99, hostRegisterSupported)                                 \
    X(cudaDevAttrPageableMemoryAccessUsesHostPageTables, 100,                                      \
      pageableMemoryAccessUsesHostPageTables)                                                      \
    X(cudaDevAttrDirectManagedMemAccessFromHost, 101, directManagedMemAccessFromHost)              \
    X(cudaDevAttrMaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor)                      \
    X(cudaDevAttrMaxPersistingL2CacheSize, 108, persistingL2CacheMaxSize)                          \
    X(cudaDevAttrMaxAccessPolicyWindowSize, 109, accessPolicyMaxWindowSize)                        \
    X(cudaDevAttrReservedSharedMemoryPerBlock, 111, reservedSharedMemPerBlock)                     \
    X(cudaDevAttrSparseCudaArraySupported, 112, sparseCudaArraySupported)                          \
    X(cudaDevAttrHostRegisterReadOnlySupported, 113, hostRegisterReadOnlySupported)                \
    X(cudaDevAttrTimelineSemaphoreInteropSupported, 114, timelineSemaphoreInteropSupported)        \
    X(cudaDevAttrMemoryPoolsSupported, 115, memoryPoolsSupported)                                  \
    X(cudaDevAttrGPUDirectRDMASupported, 116, gpuDirectRDMASupported)                              \
    X(cudaDevAttrGPUDirectRDMAFlushWritesOptions, 117, gpuDirectRDMAFlushWritesOptions)            \
    X(cudaDevAttrGPUDirectRDMAWritesOrdering, 118, gpuDirectRDMAWritesOrdering)                    \
    X(cudaDevAttrMemoryPoolSupportedHandleTypes, 119, memoryPoolSupportedHandleTypes)              \
    X(cudaDevAttrClusterLaunch, 120, clusterLaunch)                                                \
    X(cudaDevAttrDeferredMappingCudaArraySupported, 121, deferredMappingCudaArraySupported)        \
    X(cudaDevAttrIpcEventSupport, 125, ipcEventSupported)                                          \
    X(cudaDevAttrNumaConfig, 130, deviceNumaConfig)                                                \
    X(cudaDevAttrNumaId, 131, deviceNumaId)                                                        \
    X(cudaDevAttrMpsEnabled, 133, mpsEnabled)                                                      \
    X(cudaDevAttrHostNumaId, 134, hostNumaId)                                                      \
    X(cudaDevAttrGpuPciDeviceId, 139, gpuPciDeviceID)                                              \
    X(cudaDevAttrGpuPciSubsystemId, 140, gpuPciSubsystemID)                                        \
    X(cudaDevAttrHostNumaMultinodeIpcSupported, 143, hostNumaMultinodeIpcSupported)

enum cudaDeviceAttr {
    PARGRADE_CUDA_ATTRIBUTES(PARGRADE_ENUMERATOR)
    // These have no field, and are all 0 here.
    cudaDevAttrCanFlushRemoteWrites = 98,
    cudaDevAttrMemSyncDomainCount = 126,
    cudaDevAttrD3D12CigSupported = 135,
    cudaDevAttrVulkanCigSupported = 138,
    cudaDevAttrHostNumaMemoryPoolsSupported = 142,
    cudaDevAttrHostMemoryPoolsSupported = 144,
    cudaDevAttrOnlyPartialHostNativeAtomicSupported = 147,
    cudaDevAttrMax
};

enum cudaDeviceP2PAttr {
    cudaDevP2PAttrPerformanceRank = 1,
    cudaDevP2PAttrAccessSupported,
    cudaDevP2PAttrNativeAtomicSupported,
    cudaDevP2PAttrCudaArrayAccessSupported
};

typedef struct CUuuid_st {
    char bytes[16];
} cudaUUID_t;

struct cudaDeviceProp {
    char name[256], luid[8];
    cudaUUID_t uuid;
    unsigned luidDeviceNodeMask, gpuDirectRDMAFlushWritesOptions, memoryPoolSupportedHandleTypes,
        gpuPciDeviceID, gpuPciSubsystemID;
    size_t totalGlobalMem, sharedMemPerBlock, memPitch, totalConstMem, textureAlignment,
        texturePitchAlignment, surfaceAlignment, sharedMemPerMultiprocessor, sharedMemPerBlockOptin,
        reservedSharedMemPerBlock;
    int regsPerBlock, warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], major, minor,
        multiProcessorCount, integrated, canMapHostMemory, maxTexture1D, maxTexture1DMipmap,
        maxTexture2D[2], maxTexture2DMipmap[2], maxTexture2DLinear[3], maxTexture2DGather[2],
        maxTexture3D[3], maxTexture3DAlt[3], maxTextureCubemap, maxTexture1DLayered[2],
        maxTexture2DLayered[3], maxTextureCubemapLayered[2], maxSurface1D, maxSurface2D[2],
        maxSurface3D[3], maxSurface1DLayered[2], maxSurface2DLayered[3], maxSurfaceCubemap,
        maxSurfaceCubemapLayered[2], concurrentKernels, ECCEnabled, pciBusID, pciDeviceID,
        pciDomainID, tccDriver, asyncEngineCount, unifiedAddressing, memoryBusWidth, l2CacheSize,
        persistingL2CacheMaxSize, maxThreadsPerMultiProcessor, streamPrioritiesSupported,
        globalL1CacheSupported, localL1CacheSupported, regsPerMultiprocessor, managedMemory,
        isMultiGpuBoard, multiGpuBoardGroupID, hostNativeAtomicSupported, pageableMemoryAccess,
        concurrentManagedAccess, computePreemptionSupported, canUseHostPointerForRegisteredMem,
        cooperativeLaunch, pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost,
        maxBlocksPerMultiProcessor, accessPolicyMaxWindowSize, hostRegisterSupported,
        sparseCudaArraySupported, hostRegisterReadOnlySupported, timelineSemaphoreInteropSupported,
        memoryPoolsSupported, gpuDirectRDMASupported, gpuDirectRDMAWritesOrdering,
        deferredMappingCudaArraySupported, ipcEventSupported, clusterLaunch,
        unifiedFunctionPointers, deviceNumaConfig, deviceNumaId, mpsEnabled, hostNumaId,
        hostNumaMultinodeIpcSupported, clockRate, memoryClockRate, deviceOverlap,
        kernelExecTimeoutEnabled, computeMode, maxTexture1DLinear, singleToDoublePrecisionPerfRatio,
        cooperativeMultiDeviceLaunch;
};
