// Work that is not done when it is asked for: what a stream captures into a graph, and what a
// kernel launches.
#pragma once

#include "call.hpp"

#include <functional>

// In a function with a parameter `stream`: keeps the call for the graph if that is being captured.
#define CAPTURE(...)                                                                               \
    if (pargrade_cuda::is_capturing(stream))                                                       \
    return pargrade_cuda::capture(stream, [=](cudaStream_t stream) { return __VA_ARGS__; })

namespace pargrade_cuda {

// Issues itself to the stream.
using Step = std::function<cudaError_t(cudaStream_t)>;

bool is_capturing(cudaStream_t stream);
cudaError_t capture(cudaStream_t stream, Step step);
// These are true if the event only joins the streams of a capture.
bool capture_record(cudaEvent_t event, cudaStream_t stream);
bool capture_wait(cudaStream_t stream, cudaEvent_t event);
// For every use of a stream that cannot be captured.
void require_not_capturing(cudaStream_t stream);

// True if the launch was kept for later.
bool launch_later(const Launch &launch, const Kernel &kernel);
// What cudaLaunchKernel would do with these arguments as they are now.
Step step_for_kernel(const cudaKernelNodeParams &launch);
// Sends the launches that `issue` makes into the step instead of running them.
Step record_launch(const std::function<void()> &issue);

// When it ends, it runs what the grid that ran in its life has launched.
class ChildLaunches {
public:
    explicit ChildLaunches(cudaStream_t parent) : stream(parent) {}
    ~ChildLaunches();
    ChildLaunches(const ChildLaunches &) = delete;

private:
    cudaStream_t stream;
};

// Stops the program unless a kernel can make the call here. Its launch holds the runtime's lock.
std::mutex &lock_for_call_in_kernel(const char *name);

} // namespace pargrade_cuda
