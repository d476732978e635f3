// The emulated GPUs. $PARGRADE_CUDA_DEVICES says how many there are; the default is one.
#pragma once

#include "../include/cuda_runtime.h"

#include <cstdint>

namespace pargrade_cuda {

constexpr int most_devices = 64;
constexpr unsigned most_threads = 1024, warp_size = 32;

struct Device {
    uint64_t peers; // a bit for each device whose memory its kernels may use
    size_t allocated;
    size_t limits[7] = {1 << 10, 1 << 20, 8 << 20, 2, 2048, 64, 0}; // by cudaLimit
};

int device_count();
bool device_exists(int number);
Device &device_state(int number);
const cudaDeviceProp &device_properties();
// The calling host thread's.
int current_device();

// Ends every allocation of a device.
void free_device_memory(int number, const void *site);

} // namespace pargrade_cuda
