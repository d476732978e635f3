// Programs time a kernel by launching it hundreds of times. Without checks, a launch that finds its
// arguments and all device memory as an earlier one did is not run: it gets that one's changes.
#pragma once

#include "../include/pargrade/entry.hpp"

namespace pargrade_cuda {

// As run_grid.
void run_or_repeat(const Kernel &kernel, const Launch &launch);
// The running kernel does more than change memory, or looks at more.
void repeats_forbid();

} // namespace pargrade_cuda
