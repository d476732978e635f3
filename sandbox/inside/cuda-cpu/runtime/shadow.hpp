// What is remembered of each word that kernels have used.
#pragma once

#include "block.hpp"
#include "regions.hpp"

#include <cstring>

namespace pargrade_cuda {

// `counting` is an atomic that adds or subtracts: what is read beside it is a sum in the making.
// `locking` is atomicCAS or atomicExch.
enum class Manner : uint8_t { plain, is_volatile, atomic, counting, locking };

// An access in little room. It has the low bits of its site, which find it in 4 MiB of code.
struct Trace {
    static constexpr unsigned thread_bits = 10;
    Time time;
    uint32_t who;

    static Trace now(Site site) {
        auto low = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(site));
        return {block.now, low << thread_bits | block.number};
    }
    uint16_t thread() const {
        return who % (1 << thread_bits);
    }
    Site site() const;
};

// The last write to an address, and the first read that no meeting has made old.
struct Cell {
    Trace write, read;
    uint32_t overwritten; // see digest_at
    uint16_t last_reader;
    Manner read_manner;
    uint8_t write_kind;

    void set_write(Trace trace, size_t size, Manner manner) {
        write = trace;
        write_kind = static_cast<uint8_t>(size << 4 | static_cast<unsigned>(manner));
    }
    Manner write_manner() const {
        return static_cast<Manner>(write_kind % 16);
    }
    uint8_t write_size() const {
        return write_kind >> 4;
    }
};

inline uint64_t value_at(const void *address, size_t size) {
    uint32_t word;
    if (size == sizeof word)
        return memcpy(&word, address, sizeof word), word;
    uint64_t value = 0;
    if (size == sizeof value)
        return memcpy(&value, address, sizeof value), value;
    for (size_t i = size; i--;)
        value = value << 8 | static_cast<const uint8_t *>(address)[i];
    return value;
}

// A value of at most 8 bytes in 4, to tell later whether it has changed.
inline uint32_t digest_at(const void *address, size_t size) {
    uint64_t value = value_at(address, size);
    return static_cast<uint32_t>(value) + static_cast<uint32_t>(value >> 32) * 0x9e3779b1U;
}

// A sheet has a cell for each word of a page. Accesses that start at the second, third or fourth
// byte of a word have sheets of their own. Both are null where there is no cell: the first because
// the sheets have run out, the second also because no kernel has been there.
Cell *shadow_cell(Region &region, const void *address);
const Cell *shadow_find(const Region &region, const void *address);

void shadow_release(Region &region);
bool shadow_ran_out();
void shadow_release_all();

} // namespace pargrade_cuda
