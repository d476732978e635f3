// Streams and events. Work is done as soon as it is issued; only NCCL's may be left pending.
#pragma once

#include "call.hpp"
#include "regions.hpp"

struct CUstream_st {
    int device;
};

namespace pargrade_cuda {

bool stream_is_default(cudaStream_t stream);
bool stream_exists(cudaStream_t stream);
// The device of a stream that exists. The default stream's is the current one.
int stream_device(cudaStream_t stream);

// Finishes what is pending on the stream, so that more can be issued. Fails for a stream that does
// not exist. The lock may be let go meanwhile.
cudaError_t wait_for_stream(Call &call, cudaStream_t stream);

// The host may now look at all that the devices have done, or at what the stream has.
void host_has_waited();
void host_has_waited_for(cudaStream_t stream);

} // namespace pargrade_cuda
