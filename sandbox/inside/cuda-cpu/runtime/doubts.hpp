// Right programs, too, read memory that was never set, or race. What counts is whether the result
// depends on it. So the runtime only reports a doubt, and the grader runs the program again under
// other chances ($PARGRADE_CUDA_CHANCE), which differ in what a GPU leaves to chance.
#pragma once

#include "events.hpp"

#include <cstring>

namespace pargrade_cuda {

// What fresh memory holds in the usual run: -842150451 as an int, -4.3e8 as a float.
constexpr uint32_t junk_word = 0xcdcdcdcd;

int fresh_byte();
// Whether the last block and the last thread come first.
bool runs_backwards();

// The value tells, so it does not matter who has set the memory or copied it about.
inline bool looks_unset(const void *address, size_t size) {
    uint32_t word;
    size_t into_word = size < sizeof word ? reinterpret_cast<uintptr_t>(address) % sizeof word : 0;
    memcpy(&word, static_cast<const char *>(address) - into_word, sizeof word);
    return word == junk_word;
}

// The first word among the bytes that looks unset, or null.
const void *find_unset(const void *start, size_t size);

enum class Doubt { unset, order };
// True once for each site, for the first few, so that callers can spare the wording.
bool is_new_doubt(Doubt doubt, Site site);
void report_doubt(Doubt doubt, const Remark &remark, const Remark *other = nullptr);

} // namespace pargrade_cuda
