// Decides what two unordered accesses amount to: nothing, a doubt, a warning or a finding.
#pragma once

#include "races.hpp"

namespace pargrade_cuda {

struct Touch {
    Time time;
    Site site;
    uint16_t thread;
    Manner manner;
};

struct Race {
    enum Order { write_then_read, read_then_write, two_writes };
    const Region *region;
    const void *address;
    size_t size;          // of the write; of the later one if there are two
    uint32_t overwritten; // by that write
    Touch earlier, later;
    Order order;
    bool flag_between; // an atomic or a volatile access may have handed the data over
};

// The write in question has taken place.
void race_judge(const Race &race);

// A round is a launch, or what lies between two meetings of a whole grid.
void race_begin_round();
void race_end_block();
// Whether the program would end with a finding if it ended now. Any thread may ask.
bool race_is_unsettled();

} // namespace pargrade_cuda
