#include "devices.hpp"

#include "../include/pargrade/entry.hpp"
#include "call.hpp"
#include "streams.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace pargrade_cuda {
namespace {

thread_local int selected_device;

void set_texture_limits(cudaDeviceProp &made) {
    made.texturePitchAlignment = 32;
    made.surfaceAlignment = 512;
    made.maxTexture1D = made.maxTexture2D[0] = made.maxTexture2DLinear[0] = 1 << 17;
    made.maxSurface2D[0] = 1 << 17;
    made.maxTexture2D[1] = made.maxSurface2D[1] = 1 << 16;
    made.maxTexture2DLinear[1] = 65000;
    made.maxTexture2DLinear[2] = 2097120;
    made.maxTexture1DLinear = 1 << 28;
    std::fill_n(made.maxTexture3D, 3, 1 << 14);
    made.maxTexture1DLayered[0] = made.maxTexture2DLayered[0] = made.maxTexture2DLayered[1] = 1
                                                                                              << 15;
    made.maxTexture1DLayered[1] = made.maxTexture2DLayered[2] = 2048;
}

// The limits are those of compute capability 9.0. Few multiprocessors keep grids that are sized
// by them small.
cudaDeviceProp make_properties() {
    cudaDeviceProp made = {};
    snprintf(made.name, sizeof made.name, "CUDA on the CPU");
    made.major = 9;
    made.totalGlobalMem = size_t(16) << 30;
    made.totalConstMem = 64 << 10;
    made.memPitch = INT32_MAX;
    made.textureAlignment = 512;
    made.sharedMemPerBlock = most_static_shared;
    made.sharedMemPerBlockOptin = most_shared;
    made.sharedMemPerMultiprocessor = most_shared + 1024;
    made.multiProcessorCount = 8;
    made.warpSize = warp_size;
    made.regsPerBlock = made.regsPerMultiprocessor = 64 << 10;
    made.maxThreadsPerBlock = made.maxThreadsDim[0] = made.maxThreadsDim[1] = most_threads;
    made.maxThreadsDim[2] = 64;
    made.maxGridSize[0] = INT32_MAX;
    made.maxGridSize[1] = made.maxGridSize[2] = 65535;
    made.maxThreadsPerMultiProcessor = 2048;
    made.maxBlocksPerMultiProcessor = 32;
    made.clockRate = made.memoryClockRate = 1000000;
    made.memoryBusWidth = 128;
    made.l2CacheSize = 1 << 20;
    made.canMapHostMemory = made.unifiedAddressing = made.managedMemory = 1;
    made.concurrentManagedAccess = made.concurrentKernels = made.deviceOverlap = 1;
    made.asyncEngineCount = 2;
    made.cooperativeLaunch = made.streamPrioritiesSupported = made.hostRegisterSupported = 1;
    made.globalL1CacheSupported = made.localL1CacheSupported = made.computePreemptionSupported = 1;
    made.canUseHostPointerForRegisteredMem = 1;
    // A program that asks first would give up. This way it reaches the call, and is skipped there.
    made.memoryPoolsSupported = made.clusterLaunch = made.ipcEventSupported = 1;
    made.persistingL2CacheMaxSize = made.accessPolicyMaxWindowSize = made.l2CacheSize / 2;
    made.reservedSharedMemPerBlock = 1024;
    made.singleToDoublePrecisionPerfRatio = 2;
    made.deviceNumaId = made.hostNumaId = -1;
    set_texture_limits(made);
    return made;
}

cudaError_t no_such_device(const Call &call, int number) {
    return call.fail(cudaErrorInvalidDevice,
                     format("there is no device %d; the count is %d", number, device_count()));
}

cudaError_t synchronize_device(Call &call) {
    wait_for_stream(call, nullptr);
    host_has_waited();
    return cudaSuccess;
}

cudaError_t reset_device(Call &call) {
    synchronize_device(call);
    free_device_memory(selected_device, call.site);
    device_state(selected_device) = Device();
    return cudaSuccess;
}

cudaError_t set_peer_access(const Call &call, int peer, bool wanted) {
    if (!device_exists(peer))
        return no_such_device(call, peer);
    if (peer == selected_device)
        return call.fail(cudaErrorPeerAccessUnsupported, "a device is not its own peer");
    uint64_t &peers = device_state(selected_device).peers, bit = uint64_t(1) << peer;
    if (((peers & bit) != 0) == wanted)
        return call.fail(wanted ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled,
                         format("from device %d to %d", selected_device, peer));
    peers ^= bit;
    return cudaSuccess;
}

} // namespace

int device_count() {
    static const long count = [] {
        const char *text = getenv("PARGRADE_CUDA_DEVICES");
        return text ? std::max(1L, std::min<long>(strtol(text, nullptr, 10), most_devices)) : 1;
    }();
    return static_cast<int>(count);
}

bool device_exists(int number) {
    return number >= 0 && number < device_count();
}

Device &device_state(int number) {
    static Device devices[most_devices];
    return devices[number];
}

const cudaDeviceProp &device_properties() {
    static const cudaDeviceProp properties = make_properties();
    return properties;
}

int current_device() {
    return selected_device;
}

} // namespace pargrade_cuda

using namespace pargrade_cuda;

cudaError_t cudaGetDeviceCount(int *count) {
    API_CALL;
    return call.give(count, device_count());
}

cudaError_t cudaGetDevice(int *device) {
    API_CALL;
    return call.give(device, selected_device);
}

cudaError_t cudaSetDevice(int device) {
    API_CALL;
    if (!device_exists(device))
        return no_such_device(call, device);
    selected_device = device;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    API_CALL;
    cudaDeviceProp found = device_properties();
    found.pciBusID = device;
    return device_exists(device) ? call.give(properties, found) : no_such_device(call, device);
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    API_CALL;
    if (!device_exists(device))
        return no_such_device(call, device);
    cudaDeviceProp found = device_properties();
    found.pciBusID = device;
#define GIVE_ATTRIBUTE(name, number, field)                                                        \
    if (attribute == (name))                                                                       \
        return call.give(value, found.field);
    PARGRADE_CUDA_ATTRIBUTES(GIVE_ATTRIBUTE)
    return attribute > 0 && attribute < cudaDevAttrMax
               ? call.give(value, 0)
               : call.fail(cudaErrorInvalidValue, "there is no such attribute");
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
    API_CALL;
    if (!device_exists(device) || !device_exists(peer))
        return no_such_device(call, device_exists(device) ? peer : device);
    return call.give(value, attribute != cudaDevP2PAttrPerformanceRank);
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device) {
    API_CALL;
    if (!device_exists(device))
        return no_such_device(call, device);
    snprintf(text, std::max(size, 0), "0000:%02X:00.0", device);
    return cudaSuccess;
}

// The devices are all alike.
cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *) {
    API_CALL;
    return call.give(device, 0);
}

cudaError_t cudaDeviceSynchronize() {
    API_CALL;
    return synchronize_device(call);
}

cudaError_t cudaThreadSynchronize() {
    API_CALL;
    return synchronize_device(call);
}

cudaError_t cudaDeviceReset() {
    API_CALL;
    return reset_device(call);
}

cudaError_t cudaThreadExit() {
    API_CALL;
    return reset_device(call);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    API_CALL;
    if (limit > cudaLimitPersistingL2CacheSize)
        return call.fail(cudaErrorInvalidValue, "there is no such limit");
    return call.give(&device_state(selected_device).limits[limit], value);
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
    API_CALL;
    if (limit > cudaLimitPersistingL2CacheSize)
        return call.fail(cudaErrorInvalidValue, "there is no such limit");
    return call.give(value, device_state(selected_device).limits[limit]);
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    API_CALL;
    if (!device_exists(device) || !device_exists(peer))
        return no_such_device(call, device_exists(device) ? peer : device);
    return call.give(can, device != peer);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
    API_CALL;
    return set_peer_access(call, peer, true);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    API_CALL;
    return set_peer_access(call, peer, false);
}

cudaError_t cudaDriverGetVersion(int *version) {
    API_CALL;
    return call.give(version, CUDART_VERSION);
}

cudaError_t cudaRuntimeGetVersion(int *version) {
    API_CALL;
    return call.give(version, CUDART_VERSION);
}
