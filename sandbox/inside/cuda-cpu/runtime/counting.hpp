// What the emulator tells the count_ files in a counted build, which has no checks.
#pragma once

#include "../../count/count.h"
#include "races.hpp"

// Only a counted build links the counting runtime.
#pragma weak pargrade_count_advise
#pragma weak pargrade_count_in_students_code
#pragma weak pargrade_count_into
#pragma weak pargrade_count_launch
#pragma weak pargrade_count_now
#pragma weak pargrade_count_resume
#pragma weak pargrade_count_sent
#pragma weak pargrade_count_wait

namespace pargrade_cuda {

inline bool is_counting() {
    return __builtin_expect(&pargrade_count_into != nullptr, false);
}

// Outlives the runtime's lock, so that launches of several host threads do not seem to take turns.
class CountedLaunch {
public:
    CountedLaunch() = default;
    ~CountedLaunch();
    CountedLaunch(const CountedLaunch &) = delete;

    void begin(const Kernel &kernel, const Launch &launch);
    void end();

private:
    CountLaunch figures = {};
};

// A thread that is started while one lives is the emulator's, and no worker of the program.
class Uncounted {
public:
    Uncounted() : outer(is_counting() ? pargrade_count_into(&tally) : nullptr) {}
    ~Uncounted() {
        if (is_counting())
            pargrade_count_into(outer);
    }
    Uncounted(const Uncounted &) = delete;

private:
    CountTally tally = {}, *outer;
};

// These are called only if is_counting().

// A block that waits for its grid ends, and begins again after count_grid_met.
void count_block_begins();
void count_block_ends();
void count_grid_met();
// The running thread has ended, or waits.
void count_thread_stops();
void count_block_met();
void count_lanes_met(const Warp &warp, Lanes lanes);
void count_kernel_access(const void *address, size_t size, bool writes, Manner manner, Site site);

// These may always be called.

[[gnu::always_inline]] inline void count_access(const void *address, size_t size, bool writes,
                                                Manner manner, Site site) {
    if (in_kernel && is_counting() && !is_local(address))
        count_kernel_access(address, size, writes, manner, site);
}

// For what cuBLAS and cuRAND compute, in instructions.
void count_library_work(uint64_t work);
// Before a copy is made.
void count_copy(const void *to, const void *from, size_t size, Site site);

} // namespace pargrade_cuda
