#include "count_copying.hpp"

#include <algorithm>

namespace pargrade_cuda {
namespace counting {

// Zeros are left out, so that a copy may pad or clear on the side.
void CopyWatch::Values::add(const void *address, size_t size) {
    bytes += size;
    size_t piece = size % 4 ? 1 : 4;
    for (size_t at = 0; at < size; at += piece)
        if (uint64_t value = value_at(static_cast<const char *>(address) + at, piece))
            digest = (digest + value) * 0x9e3779b97f4a7c15;
}

void CopyWatch::read_last_store() {
    if (!last_store)
        return;
    stored.add(last_store, last_size);
    Values one = {};
    one.add(last_store, last_size);
    has_other_values |= has_filler && one.digest != filler;
    has_filler = true;
    filler = one.digest;
    last_store = nullptr;
}

void CopyWatch::note(const Access &access) {
    // What is no region's may be freed before it is read here.
    if (access.manner >= Manner::atomic || (access.writes && !region_near(access.address))) {
        has_computed = true;
    } else if (access.writes) {
        read_last_store();
        last_store = access.address;
        last_size = access.size;
        auto at = reinterpret_cast<uintptr_t>(access.address);
        start = all_stored ? std::min(start, at) : at;
        end = std::max(end, at + access.size);
        all_stored += access.size;
    } else if (region_near(access.address)) {
        loaded.add(access.address, access.size);
        has_loaded = true;
    }
}

void CopyWatch::end_block(uint64_t work) {
    constexpr uint64_t most_work_for_a_byte = 64;
    if (has_computed)
        return;
    read_last_store();
    bool copies = stored.bytes && loaded.digest == stored.digest && loaded.bytes <= stored.bytes;
    bool fills = !loaded.bytes && !has_other_values && work <= most_work_for_a_byte * stored.bytes;
    has_computed = !copies && !fills;
    loaded = stored = {};
}

} // namespace counting
} // namespace pargrade_cuda
