#include "endless.hpp"

#include "call.hpp"
#include "regions.hpp"

#include <atomic>
#include <pthread.h>

namespace pargrade_cuda {
namespace {

// A GPU needs 2 microseconds or more for a launch, and gets a third of the emulator's time.
constexpr double seconds_for_a_launch = 3 * 2e-6;
// The state is taken at each launch whose number is a power of two, and looked for in the next few.
constexpr uint64_t first_look = 256, longest_circle = 8;

std::atomic<uint64_t> launches;
std::atomic<bool> goes_in_circles;

// What a loop goes by: the host's registers and stack, and all of the device's memory.
uint64_t digest_of_state(const void *stack_bottom) {
    pthread_attr_t own;
    void *stack = nullptr;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &own) != 0)
        return launches;
    pthread_attr_getstack(&own, &stack, &size);
    pthread_attr_destroy(&own);
    size_t unused = static_cast<const char *>(stack_bottom) - static_cast<const char *>(stack);
    uint64_t digest = unused < size ? digest_of(stack_bottom, size - unused) : launches.load();
    std::lock_guard<std::mutex> hold(runtime_lock());
    for (const Region *region : all_regions())
        if (region->lasts())
            digest = digest_of(region->start, region->size, digest);
    return digest;
}

} // namespace

void loop_note_launch(const void *stack_bottom) {
    thread_local uint64_t taken;
    thread_local bool found;
    uint64_t number = ++launches, since = number - (uint64_t(1) << (63 - __builtin_clzll(number)));
    if (number < first_look || since > longest_circle)
        return;
    uint64_t digest = digest_of_state(stack_bottom);
    found = since && (found || digest == taken);
    if (!since)
        taken = digest;
    if (since == longest_circle)
        goes_in_circles = found;
}

bool loop_is_endless(double time_limit) {
    return goes_in_circles || static_cast<double>(launches) * seconds_for_a_launch > time_limit;
}

} // namespace pargrade_cuda
