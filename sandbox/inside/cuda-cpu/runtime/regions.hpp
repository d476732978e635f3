// The memory that kernels may use, found from any address in or near it.
#pragma once

#include "../include/pargrade/entry.hpp"
#include "events.hpp"

#include <set>
#include <vector>

namespace pargrade_cuda {

struct Cell;

struct Region {
    char *start;
    size_t size;
    size_t margin; // this much before and after it belongs to nothing else
    Space space;
    int device;                 // whose it is; -1 when every device may use it
    const char *name;           // a variable's; null for an allocation
    Site made, freed;           // an allocation's
    uint32_t used_in;           // shared memory: when the block that last used it began
    bool peeked;                // shared memory: a thread looked at a value before its atomic on it
    std::vector<Cell *> sheets; // see shadow.hpp

    // To the host, the name of a __device__ or __constant__ variable means a copy of its own.
    struct {
        Site host_wrote;
        bool device_wrote, address_given;
    } twin;

    // Where the host may read, and write, without meeting a copy that was issued up to `work`.
    struct {
        uint64_t work;
        const char *start, *end;
    } clear[2];

    size_t offset_of(const void *address) const {
        return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start);
    }
    bool holds(const void *address, size_t bytes) const {
        return offset_of(address) <= size && bytes <= size - offset_of(address);
    }
    bool is_for_host() const {
        return space == Space::managed || space == Space::pinned;
    }
    // Whether it holds its bytes from one launch to the next.
    bool lasts() const {
        return !freed && space != Space::shared;
    }
    bool has_twin() const {
        return name && (space == Space::global || space == Space::constant);
    }
};

constexpr unsigned page_bits = 12, leaf_bits = 18, root_bits = 18;
extern Region **page_table[1 << root_bits];

// The region whose pages, margins included, hold the address; or null.
inline Region *region_near(const void *address) {
    uintptr_t page = reinterpret_cast<uintptr_t>(address) >> page_bits;
    Region **leaf = page_table[page >> leaf_bits & ((1 << root_bits) - 1)];
    return leaf ? leaf[page & ((1 << leaf_bits) - 1)] : nullptr;
}

// As region_near, but not for the host's variables that share a page with a device's.
Region *region_at(const void *address);
void region_add(Region *region);
void region_remove(Region *region);

// "an allocation of 400 bytes in global memory", "tile (1024 bytes of shared memory)".
std::string region_title(const Region &region);
// "4 bytes past the end of " and the title.
std::string region_overrun(const Region &region, const void *address, size_t bytes);

// Host memory that kernels may use unchecked: cudaHostRegister's, and their own malloc's.
void lend(const void *start, size_t size);
bool take_back(const void *start);
bool is_lent(const void *address);
bool any_is_lent();

inline size_t digest_of(const void *start, size_t size, size_t earlier = 0) {
    return std::_Hash_bytes(start, size, earlier);
}

// Notes the variables that these bytes, which come from the device, have the addresses of.
void note_device_addresses(const void *bytes, size_t size);
// Gives every __device__ and __constant__ variable the value that it has on the device.
void variables_select(int device);
Region &dynamic_shared_region();
std::vector<Region *> &shared_regions();
std::set<Region *> &all_regions();

} // namespace pargrade_cuda
