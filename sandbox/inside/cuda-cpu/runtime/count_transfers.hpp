// The program's copies between the host and a device, by the place that makes them.
#pragma once

#include "events.hpp"

#include <map>

namespace pargrade_cuda {
namespace counting {

struct Transfers {
    uint64_t calls, bytes;
    uint64_t pieces;    // small ones, which could have gone with the one before
    uint64_t unchanged; // those that brought the device what it had
    uint64_t repeated;  // of a whole allocation, between the same addresses as the one before
    bool to_device;

    const char *last_host, *last_device;
    size_t last_size;
    uint64_t last_launch;
};

std::map<Site, Transfers> &all_transfers();

} // namespace counting
} // namespace pargrade_cuda
