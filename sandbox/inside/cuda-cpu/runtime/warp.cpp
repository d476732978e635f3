// What the lanes of a warp do together.
#include "allowance.hpp"
#include "block.hpp"
#include "counting.hpp"

#include <algorithm>

namespace pargrade_cuda {
namespace {

#define EACH_LANE(lane, lanes)                                                                     \
    for (unsigned left_##lane = (lanes), lane;                                                     \
         left_##lane && ((lane) = __builtin_ctz(left_##lane), true);                               \
         left_##lane &= left_##lane - 1)

template <class Test> Lanes lanes_where(const Warp &warp, Lanes among, Test test) {
    Lanes found = 0;
    EACH_LANE(lane, among)
    found |= static_cast<Lanes>(test(warp.threads[lane])) << lane;
    return found;
}

// From now on each of the lanes comes after all that any of them came after.
void meet(Warp &warp, Lanes lanes) {
    if (is_counting())
        count_lanes_met(warp, lanes);
    Time now = ++block.now, merged[warp_size] = {};
    if (lanes == ~0U) {
        warp.all_met_at = now;
        return;
    }
    EACH_LANE(lane, lanes)
    for (unsigned other = 0; other < warp_size; other++)
        merged[other] = std::max(merged[other], warp.met_at[lane][other]);
    EACH_LANE(lane, lanes)
    merged[lane] = now;
    EACH_LANE(lane, lanes)
    std::copy(merged, merged + warp_size, warp.met_at[lane]);
}

void keep_in_step(Warp &warp, Lanes lanes) {
    if (!warp.diverged)
        std::fill(warp.in_step, warp.in_step + warp_size, ~0U);
    warp.diverged = true;
    EACH_LANE(lane, lanes)
    warp.in_step[lane] = lanes;
}

long long combine(WarpCall call, long long left, long long right) {
    switch (call) {
    case WarpCall::add:
        return left + right;
    case WarpCall::least:
        return std::min(left, right);
    case WarpCall::greatest:
        return std::max(left, right);
    case WarpCall::bit_and:
        return left & right;
    case WarpCall::bit_or:
        return left | right;
    default:
        return left ^ right;
    }
}

// The result of a call that gives every lane the same.
unsigned long long common_result(const Warp &warp, WarpCall call, Lanes lanes) {
    if (call == WarpCall::active_mask)
        return lanes;
    if (call == WarpCall::ballot)
        return lanes_where(warp, lanes, [](const Thread &thread) { return thread.value != 0; });
    auto result = static_cast<long long>(warp.threads[__builtin_ctz(lanes)].value);
    if (call >= WarpCall::add)
        EACH_LANE(lane, lanes & (lanes - 1))
    result = combine(call, result, static_cast<long long>(warp.threads[lane].value));
    return result;
}

void complete_call(Warp &warp, WarpCall call, Lanes lanes) {
    unsigned long long common = common_result(warp, call, lanes);
    EACH_LANE(lane, lanes) {
        Thread &thread = warp.threads[lane];
        if (call == WarpCall::shuffle)
            thread.result = lanes >> thread.source & 1 ? warp.threads[thread.source].value : 0;
        else if (call == WarpCall::match)
            thread.result = lanes_where(
                warp, lanes, [&](const Thread &other) { return other.value == thread.value; });
        else
            thread.result = common;
    }
    if (lanes == warp.alive)
        warp.diverged = false;
    else
        keep_in_step(warp, lanes);
    meet(warp, lanes == warp.alive ? ~0U : lanes);
    warp.in_call &= ~lanes;
    warp.runnable |= lanes;
}

// The lanes that wait in the same call as `first`.
Lanes companions(const Warp &warp, const Thread &first) {
    return lanes_where(warp, warp.in_call, [&](const Thread &other) {
        return other.call == first.call &&
               (first.call == WarpCall::active_mask ? other.site == first.site
                                                    : !((other.mask ^ first.mask) & warp.alive));
    });
}

void complete_calls(Warp &warp) {
    for (Lanes left = warp.in_call; left;) {
        const Thread &first = warp.threads[__builtin_ctz(left)];
        Lanes present = companions(warp, first);
        if (!(first.mask & warp.alive & ~present))
            complete_call(warp, first.call, present);
        left &= ~present;
    }
}

// Lanes that have come the same way so far have all made their last access before any makes its
// next. Those that now stand at different places are in step no longer.
void take_step(Warp &warp) {
    for (Lanes left = warp.stepping; left;) {
        Lanes group = warp.diverged ? warp.in_step[__builtin_ctz(left)] : ~0U;
        meet(warp, group);
        for (Lanes rest = group & left; rest;) {
            Site site = warp.threads[__builtin_ctz(rest)].site;
            Lanes same =
                lanes_where(warp, rest, [=](const Thread &thread) { return thread.site == site; });
            if (same != group)
                keep_in_step(warp, same);
            rest &= ~same;
        }
        left &= ~group;
    }
    warp.runnable |= warp.stepping;
    warp.stepping = 0;
}

} // namespace

bool warp_advance(Warp &warp) {
    allowance_spend(steps_of_a_wait * __builtin_popcount(warp.in_call | warp.stepping));
    complete_calls(warp);
    take_step(warp);
    warp.runnable |= warp.dozing;
    warp.dozing = 0;
    return warp.runnable;
}

void warp_report_stuck(const Warp &warp) {
    const Thread &waiting = warp.threads[__builtin_ctz(warp.in_call)];
    unsigned lane = __builtin_ctz(waiting.mask & warp.alive & ~companions(warp, waiting));
    const Thread &absent = warp.threads[lane];
    Remark other = {thread_title(absent.number) +
                        (warp.at_barrier >> lane & 1
                             ? " waits here, at __syncthreads"
                             : " waits here, in another warp call or with another mask"),
                    frames_of(absent.site)};
    stop_on_finding({format("a barrier can never complete: %s waits in a warp call for the lanes "
                            "0x%08x, and lane %u will not come",
                            thread_title(waiting.number).c_str(), waiting.mask, lane),
                     frames_of(waiting.site)},
                    &other);
}

void warp_step(Site site) {
    block.thread->site = site;
    block.warp->stepping |= own_lane();
    suspend_thread();
}

unsigned lane() {
    return in_kernel ? block.thread->number % warp_size : 0;
}

unsigned long long warp_call(WarpCall call, unsigned mask, unsigned long long value,
                             unsigned source) {
    require_kernel("a warp function", CALLER);
    Thread &thread = *block.thread;
    thread.call = call;
    thread.mask = mask;
    thread.value = value;
    thread.source = source % warp_size;
    thread.site = CALLER;
    block.warp->in_call |= own_lane();
    suspend_thread();
    return thread.result;
}

} // namespace pargrade_cuda
