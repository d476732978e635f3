// The emulator runs a warp's lanes one after another. This puts their trails side by side again, as
// a GPU would have run them: together, but one side of a branch after the other.
#pragma once

#include "count_trace.hpp"

namespace pargrade_cuda {
namespace counting {

// `first` is the number of the thread in lane 0. The warp stands for `weight` warps.
void replay_warp(KernelProfile &kernel, const Trail *trails, unsigned first, double weight);

} // namespace counting
} // namespace pargrade_cuda
