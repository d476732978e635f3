// Races of launches and copies with each other and with the host. The rivals of a launch or a copy
// are the earlier work that nothing has made it wait for.
#pragma once

#include "call.hpp"
#include "order.hpp"
#include "races.hpp"

#include <vector>

namespace pargrade_cuda {

constexpr char stream_advice[] = "streams run in any order; use cudaStreamWaitEvent, or one stream";

// For the work that is about to be issued in the stream. The others then answer for that work.
void rivals_find(cudaStream_t stream);
// When the oldest began; the end of time if there is none.
Time rivals_began();
// The one that was under way at the time, or null.
const Work *rival_at(Time time);
const std::vector<const Work *> &rival_copies();
// Whether an access to these bytes would race with one of those.
bool meets_copy(const void *start, size_t size, bool writes);

// These come just before the bytes are written. Work that is not `awaited` is issued.
void check_copy(const Call &call, cudaStream_t stream, Extent to, Extent from, bool awaited);
void check_fill(const Call &call, cudaStream_t stream, Extent to, int byte, bool awaited);
// An NCCL call counts as a copy that is issued.
void check_collective(const Call &call, cudaStream_t stream, Extent to, Extent from);

// Whether the device may still be using the bytes of pinned or managed memory, and if so where.
bool host_is_early(Remark *where, Region &region, const Access &access);

} // namespace pargrade_cuda
