// Launches that run later. A child grid runs when its parent has ended, as CUDA 12 allows.
#include "later.hpp"

#include "block.hpp"
#include "regions.hpp"
#include "repeats.hpp"

#include <cstring>
#include <deque>
#include <vector>

namespace pargrade_cuda {
namespace {

struct Children {
    std::mutex lock;
    std::vector<Step> plain, tails;
};

Children &children() {
    static auto *launched = new Children;
    return *launched;
}

thread_local Step *recorded_launch;
thread_local std::deque<Step> *pending_children;

Step step_for(const Launch &launch, Kernel kernel) {
    std::string arguments(static_cast<const char *>(kernel.arguments), kernel.arguments_size);
    return [=, grid = launch.grid, shape = launch.block, shared = launch.shared,
            site = launch.site](cudaStream_t stream) mutable {
        Launch again(grid, shape, shared, stream);
        again.site = site;
        kernel.arguments = arguments.data();
        run(kernel);
        return cudaSuccess;
    };
}

// A grid has ended only when its descendants have, so they go before its younger siblings.
void take_children(std::deque<Step> &pending) {
    std::lock_guard<std::mutex> hold(children().lock);
    for (std::vector<Step> *steps : {&children().tails, &children().plain}) {
        pending.insert(pending.begin(), steps->begin(), steps->end());
        steps->clear();
    }
}

} // namespace

bool launch_later(const Launch &launch, const Kernel &kernel) {
    if (in_kernel) {
        repeats_forbid();
        note_device_addresses(kernel.arguments, kernel.arguments_size);
        std::lock_guard<std::mutex> hold(children().lock);
        (launch.stream == cudaStreamTailLaunch ? children().tails : children().plain)
            .push_back(step_for(launch, kernel));
    } else if (recorded_launch) {
        *recorded_launch = step_for(launch, kernel);
    } else if (is_capturing(launch.stream)) {
        report_call("<<<>>>", launch.site);
        capture(launch.stream, step_for(launch, kernel));
    } else {
        return false;
    }
    return true;
}

Step record_launch(const std::function<void()> &issue) {
    Step step;
    recorded_launch = &step;
    issue();
    recorded_launch = nullptr;
    return step;
}

ChildLaunches::~ChildLaunches() {
    if (pending_children) {
        take_children(*pending_children);
        return;
    }
    std::deque<Step> pending;
    pending_children = &pending;
    for (take_children(pending); !pending.empty();) {
        Step next = std::move(pending.front());
        pending.pop_front();
        next(stream);
    }
    pending_children = nullptr;
}

std::mutex &lock_for_call_in_kernel(const char *name) {
    static auto *lock = new std::mutex;
    repeats_forbid();
    for (const char *allowed :
         {"cudaGetLastError", "cudaPeekAtLastError", "cudaGetDevice", "cudaGetDeviceCount",
          "cudaDeviceGetAttribute", "cudaStreamCreateWithFlags", "cudaStreamDestroy", "cudaMalloc",
          "cudaFree"})
        if (strcmp(name, allowed) == 0)
            return *lock;
    stop_unsupported(format("%s in a kernel", name));
}

} // namespace pargrade_cuda
