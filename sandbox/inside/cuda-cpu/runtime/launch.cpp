// From <<<>>> to a running grid.
#include "block.hpp"
#include "counting.hpp"
#include "division.hpp"
#include "endless.hpp"
#include "later.hpp"
#include "nccl_queue.hpp"
#include "pace.hpp"
#include "races.hpp"
#include "repeats.hpp"
#include "streams.hpp"

#include <algorithm>
#include <cstring>

namespace pargrade_cuda {
namespace {

thread_local Launch *innermost_launch;
// The most that cudaFuncSetAttribute has allowed any kernel; a launch does not know its function.
size_t allowed_shared = most_static_shared;

struct Refusal {
    cudaError_t error;
    std::string why;
};

bool fits(dim3 size, const int most[3]) {
    return size.x <= unsigned(most[0]) && size.y <= unsigned(most[1]) &&
           size.z <= unsigned(most[2]);
}

Refusal check_launch(const Launch &launch, const Kernel &kernel) {
    const cudaDeviceProp &limits = device_properties();
    dim3 grid = launch.grid, shape = launch.block;
    double threads = 1.0 * shape.x * shape.y * shape.z;
    if (threads == 0 || !grid.x || !grid.y || !grid.z)
        return {cudaErrorInvalidValue, "a dimension is 0"};
    if (threads > most_threads || !fits(shape, limits.maxThreadsDim))
        return {cudaErrorInvalidValue, "a block has at most 1024 threads, and 64 in z"};
    if (!fits(grid, limits.maxGridSize))
        return {cudaErrorInvalidValue,
                "a grid has at most 2147483647 blocks in x, and 65535 in y and z"};
    if (kernel.most_threads && threads > kernel.most_threads)
        return {cudaErrorInvalidValue,
                format("its __launch_bounds__ allow %u threads", kernel.most_threads)};
    if (launch.shared > allowed_shared)
        return {cudaErrorInvalidValue,
                format("it asks for %zu bytes of shared memory, and %zu are allowed", launch.shared,
                       allowed_shared)};
    if (!stream_exists(launch.stream) || stream_device(launch.stream) != current_device())
        return {cudaErrorInvalidResourceHandle, "the stream is not one of the current device's"};
    return {cudaSuccess, ""};
}

void refuse_launch(const Launch &launch, const Kernel &kernel, const Refusal &refusal) {
    dim3 grid = launch.grid, shape = launch.block;
    set_last_error(refusal.error);
    report_finding(
        {format("a GPU refuses to launch %s with a grid of (%u,%u,%u) and blocks of (%u,%u,%u): %s",
                kernel.name, grid.x, grid.y, grid.z, shape.x, shape.y, shape.z,
                refusal.why.c_str()),
         frames_from(launch.site)});
}

int resident_blocks(int threads, size_t shared) {
    const cudaDeviceProp &limits = device_properties();
    if (threads < 1 || threads > limits.maxThreadsPerBlock)
        return 0;
    int by_threads = limits.maxThreadsPerMultiProcessor / ((threads + 31) / 32 * 32);
    int by_memory = static_cast<int>(limits.sharedMemPerMultiprocessor / (shared + 1024));
    return std::min({by_threads, by_memory, limits.maxBlocksPerMultiProcessor});
}

[[gnu::noinline]] const void *stack_pointer() {
    return __builtin_dwarf_cfa();
}

} // namespace

Launch::Launch(dim3 grid_size, dim3 block_size, size_t shared_size, cudaStream_t on)
    : grid(grid_size), block(block_size), shared(shared_size), stream(on), outer(innermost_launch),
      site(CALLER), taken(false) {
    __builtin_unwind_init(); // puts the program's registers on the stack
    innermost_launch = this;
    if (!in_kernel && !in_library_work() && time_limit() > 0)
        loop_note_launch(stack_pointer());
}

Launch::~Launch() {
    innermost_launch = outer;
    if (!taken && !std::uncaught_exception())
        stop_on_finding(
            {"<<<>>> is applied to a function that is not __global__", frames_from(site)});
}

void run(const Kernel &kernel) {
    Launch *launch = innermost_launch;
    if (!launch || launch->taken)
        stop_on_finding(
            {format("the kernel %s is called without <<<blocks, threads>>>", kernel.name),
             frames_from(CALLER)});
    launch->taken = true;
    if (launch_later(*launch, kernel))
        return;
    ChildLaunches children(launch->stream);
    CountedLaunch counted;
    std::unique_lock<std::mutex> lock(runtime_lock());
    Refusal refusal = check_launch(*launch, kernel);
    if (refusal.error)
        return refuse_launch(*launch, kernel, refusal);
    nccl_wait_for_stream(lock, current_device(), launch->stream);
    report_call("<<<>>>", launch->site);

    Kernel placed = kernel;
    placed.arguments = memcpy(fiber_arguments_room(), kernel.arguments, kernel.arguments_size);
    block.device = current_device();
    variables_select(block.device);
    dynamic_shared_region().size = launch->shared;
    size_t limit = allowed_shared > most_static_shared ? most_shared : most_static_shared;
    block.shared_room = std::min(most_static_shared, limit - launch->shared);
    frames_set_launch(launch->site);
    races_issue_launch(kernel.name, *launch);
    catch_division_by_zero();
    PacedGrid paced(kernel.name, launch->grid);
    counted.begin(kernel, *launch);
    run_or_repeat(placed, *launch);
    counted.end();
    frames_set_launch(nullptr);
}

} // namespace pargrade_cuda

using namespace pargrade_cuda;

cudaError_t cudaFuncSetAttribute(const void *, cudaFuncAttribute attribute, int value) {
    API_CALL;
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return cudaSuccess;
    if (static_cast<size_t>(value) > most_shared)
        return call.fail(cudaErrorInvalidValue,
                         format("a block has at most %zu bytes of shared memory", most_shared));
    allowed_shared = std::max<size_t>(allowed_shared, value);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *, int threads,
                                                          size_t shared) {
    API_CALL;
    return call.give(blocks, resident_blocks(threads, shared));
}

// 256 threads suit any kernel, whatever its registers and launch bounds are likely to be.
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *blocks, int *threads, const void *,
                                               size_t shared, int limit) {
    API_CALL;
    int chosen = limit > 0 ? std::min(limit, 256) : 256;
    cudaError_t error = call.give(threads, chosen);
    return error ? error
                 : call.give(blocks, resident_blocks(chosen, shared) *
                                         device_properties().multiProcessorCount);
}
