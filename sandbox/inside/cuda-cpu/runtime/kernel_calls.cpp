// The calls that take a kernel by its address. Their launches are reported as any other.
#include "block.hpp"
#include "later.hpp"

#include <map>

namespace pargrade_cuda {
namespace {

struct Invokers {
    std::mutex lock;
    std::map<const void *, Invoker> by_kernel;
};

Invokers &invokers() {
    static auto *known = new Invokers;
    return *known;
}

Invoker invoker_of(const void *kernel) {
    std::lock_guard<std::mutex> hold(invokers().lock);
    Invoker invoker = invokers().by_kernel[kernel];
    if (!invoker)
        stop_unsupported("a launch through a pointer that has lost the kernel's type");
    return invoker;
}

void invoke(const void *kernel, dim3 grid, dim3 shape, void **arguments, size_t shared,
            cudaStream_t stream, Site site) {
    Invoker invoker = invoker_of(kernel);
    Launch launch(grid, shape, shared, stream);
    launch.site = site;
    invoker(kernel, arguments);
}

thread_local bool launching_cooperatively;

cudaError_t run_cooperatively(const Step &launch, cudaStream_t stream) {
    launching_cooperatively = true;
    cudaError_t error = launch(stream);
    launching_cooperatively = false;
    return error;
}

} // namespace

void note_invoker(const void *kernel, Invoker invoker) {
    std::lock_guard<std::mutex> hold(invokers().lock);
    invokers().by_kernel[kernel] = invoker;
}

Step step_for_kernel(const cudaKernelNodeParams &launch) {
    Site site = CALLER;
    if (launch.extra)
        stop_unsupported("a kernel's arguments in `extra`");
    return record_launch([&] {
        invoke(launch.func, launch.gridDim, launch.blockDim, launch.kernelParams,
               launch.sharedMemBytes, nullptr, site);
    });
}

bool is_cooperative() {
    return launching_cooperatively;
}

} // namespace pargrade_cuda

using namespace pargrade_cuda;

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared, cudaStream_t stream) {
    invoke(kernel, grid, block, arguments, shared, stream, CALLER);
    return cudaSuccess;
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared, cudaStream_t stream) {
    Site site = CALLER;
    Step launch =
        record_launch([&] { invoke(kernel, grid, block, arguments, shared, stream, site); });
    CAPTURE(run_cooperatively(launch, stream));
    return run_cooperatively(launch, stream);
}

// What only nvcc's code generator knows is given as for a small kernel.
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *out, const void *) {
    API_CALL;
    return call.give(out, cudaFuncAttributes{0, 0, 0, most_threads, 32, 90, 90, 0,
                                             most_static_shared, cudaSharedmemCarveoutDefault});
}
