// Finds two accesses to one place that no barrier keeps apart. A write that leaves the value as it
// was races with nothing.
#pragma once

#include "block.hpp"
#include "regions.hpp"

namespace pargrade_cuda {

// `counting` is an atomic that adds or subtracts: what is read beside it is a sum in the making.
enum class Manner : uint8_t { plain, is_volatile, atomic, counting };

void races_begin_launch();
// These come just before the access, which is of at most 8 bytes.
void races_note_read(Region &region, const void *address, size_t size, Manner manner, Site site);
void races_note_write(Region &region, const void *address, size_t size, Manner manner, Site site);

// Threads that hand data over through flags and locks release, then acquire. All that came before
// a release is taken to come before all that follows the next acquire. Without a fence or a lock,
// that holds for global memory only.
void races_release(bool fenced);
void races_acquire();

extern unsigned races_suspected;
void races_judge_suspects();
// Judges the writes that looked like races, now that their values are in memory.
inline void races_settle() {
    if (races_suspected)
        races_judge_suspects();
}

} // namespace pargrade_cuda
