// What the observer on a card has said of each kernel and copy.
#ifndef JUDGE_GPU_PROFILE_H
#define JUDGE_GPU_PROFILE_H

#include "model/gpu_profile.h"

// Each argument is the "ranks" of a run's facts, or NULL. Of several ranks, the one that kept its
// GPU busy longest is shown. The reference's kernels keep their names only if the program has the
// same ones, since a name may give the method away.
GpuProfile judge_gpu_profile(Arena *arena, const json_t *ranks, const json_t *references_ranks);

#endif
