// Decides what two unordered accesses amount to: nothing, a warning or a finding.
#pragma once

#include "races.hpp"

#include <cstring>

namespace pargrade_cuda {

struct Touch {
    Time time;
    int32_t site; // see site_code
    uint16_t thread;
    Manner manner;
    uint8_t size;
};

struct Race {
    enum Order { write_then_read, read_then_write, two_writes };
    const Region *region;
    const void *address;
    uint64_t overwritten; // by the write; by the later one if there are two
    Touch earlier, later;
    Order order;
};

// The write in question has taken place.
void race_judge(const Race &race);
void race_forget_values();

// A site in half the room: its distance from something else in the executable.
inline int32_t site_code(Site site) {
    return static_cast<int32_t>(reinterpret_cast<intptr_t>(site) -
                                reinterpret_cast<intptr_t>(&race_judge));
}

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

} // namespace pargrade_cuda
