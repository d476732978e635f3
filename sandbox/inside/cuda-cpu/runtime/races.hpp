// Finds two accesses to one place that nothing keeps apart. A write that leaves the value as it
// was races with nothing.
#pragma once

#include "shadow.hpp"

namespace pargrade_cuda {

struct Access {
    const void *address;
    size_t size;
    size_t alignment; // what the compiler relies on
    bool writes;
    Manner manner;
    Site site;
};

// Puts a launch into its stream's order. The second follows, and again wherever the grid meets.
void races_issue_launch(const char *name, const Launch &launch);
void races_begin_launch();

// All that was done before this time came before whatever the running thread does.
extern Time global_horizon;
inline const Time &races_horizon(bool shared) {
    return shared ? block.met_at : global_horizon;
}

// These come just before the access, which is of at most 8 bytes.
void races_note(Region &region, const Access &access);
void races_compare_read(Cell &cell, const void *address, size_t size, Site site);
void races_compare_write(Cell &cell, const void *address, size_t size, Site site);

[[gnu::always_inline]] inline void
races_note_plain_read(Cell &cell, Time horizon, const void *address, size_t size, Site site) {
    cell.last_reader = static_cast<uint16_t>(block.number);
    if (__builtin_expect(cell.write.time >= horizon, false))
        return races_compare_read(cell, address, size, site);
    if (cell.read.time == block.now)
        return;
    if (cell.read.time < horizon) {
        cell.read = Trace::now(site);
        cell.read_manner = Manner::plain;
    } else if (cell.read.time >= block.began_at) {
        races_compare_read(cell, address, size, site);
    }
}

[[gnu::always_inline]] inline void
races_note_plain_write(Cell &cell, Time horizon, const void *address, size_t size, Site site) {
    bool is_own_read = cell.read.time == block.now && cell.read.thread() == block.number;
    if (__builtin_expect(cell.write.time >= horizon || (cell.read.time >= horizon && !is_own_read),
                         false))
        return races_compare_write(cell, address, size, site);
    cell.overwritten = digest_at(address, size);
    cell.set_write(Trace::now(site), size, Manner::plain);
}

// Threads that hand data over release, then acquire. All that came before a release is taken to
// come before all that follows the next acquire. A fence makes that sure, and in shared memory a
// lock does too. In global memory, a flag or a lock without a fence leaves a doubt.
enum class Handover { flag, lock, fence };
void races_release(Handover handover);
void races_acquire();

extern unsigned races_suspected;
void races_judge_suspects();
// Judges the writes that looked like races, now that their values are in memory.
inline void races_settle() {
    if (races_suspected)
        races_judge_suspects();
}

} // namespace pargrade_cuda
