// Checks make a kernel many times slower, so they follow only a fixed amount of work. The program
// then ends, and the grader runs it again from a build without checks. Work is counted and not
// timed, so the same part is checked every time.
#pragma once

#include <cstdint>

// Every unit that is built without checks defines this.
extern "C" __attribute__((weak)) const char pargrade_cuda_unchecked;

namespace pargrade_cuda {

inline bool is_checking() {
    return !&pargrade_cuda_unchecked;
}

// In steps. One is an access to memory that passes at once; other work counts by its usual cost.
constexpr int64_t steps_of_a_wait = 3, steps_of_a_full_check = 8, steps_of_a_sheet = 1000;
extern int64_t allowance_left;

// Does not return unless the checks go on.
void allowance_run_out();

[[gnu::always_inline]] inline void allowance_spend(int64_t steps) {
    if (__builtin_expect((allowance_left -= steps) < 0, false))
        allowance_run_out();
}

} // namespace pargrade_cuda
