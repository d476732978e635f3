// A CUDA array is plain device memory here, without padding.
#pragma once

#include "call.hpp"

struct cudaArray {
    char *start;
    cudaChannelFormatDesc channels;
    size_t pitch, sizes[3]; // each size is at least 1

    size_t element_size() const {
        return static_cast<size_t>(channels.x + channels.y + channels.z + channels.w) / 8;
    }
    char *at(size_t byte, size_t y, size_t z) const {
        return start + (z * sizes[1] + y) * pitch + byte;
    }
};
