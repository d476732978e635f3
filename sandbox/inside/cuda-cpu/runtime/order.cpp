#include "order.hpp"

#include "streams.hpp"

#include <algorithm>
#include <map>

namespace pargrade_cuda {

std::atomic<bool> has_unawaited_work;

namespace {

struct StreamOrder {
    Awaited awaited;
    bool non_blocking;
};

// A device's default stream and its blocking streams wait for each other.
struct DeviceOrder {
    StreamOrder default_stream;
    Awaited blocking_streams;
};

struct Orders {
    std::map<cudaStream_t, StreamOrder> streams;
    DeviceOrder devices[most_devices];
    std::deque<Work> unawaited; // by the host, whose threads are all taken for one
    uint64_t issued;
};

Orders &orders() {
    static auto *state = new Orders();
    return *state;
}

StreamOrder &order_of(cudaStream_t stream) {
    return stream_is_default(stream) ? orders().devices[current_device()].default_stream
                                     : orders().streams[stream];
}

} // namespace

bool Extent::overlaps(const void *address, size_t size) const {
    auto *first = static_cast<const char *>(address);
    if (!width || first >= end() || first + size <= start)
        return false;
    if (first <= start || height == 1)
        return true;
    size_t column = (first - start) % pitch;
    return column < width || column + size > pitch;
}

bool Extent::overlaps(const Extent &other) const {
    if (!other.width || other.start >= end() || other.end() <= start)
        return false;
    for (size_t row = 0; row < other.height; row++)
        if (overlaps(other.start + row * other.pitch, other.width))
            return true;
    return false;
}

void Awaited::add(const Work &work) {
    Awaited one;
    one.newest = work.number;
    one.before_newest = 1;
    add(one);
}

void Awaited::add(const Awaited &more) {
    uint64_t common = std::max(newest, more.newest);
    before_newest = before_newest << (common - newest) | more.before_newest
                                                             << (common - more.newest);
    newest = common;
}

bool Awaited::has(const Work &work) const {
    return work.number <= newest &&
           (newest - work.number >= most_unawaited || before_newest[newest - work.number]);
}

void order_add_stream(cudaStream_t stream, unsigned flags) {
    order_of(stream).non_blocking = flags & cudaStreamNonBlocking;
}

const Awaited &order_enter(cudaStream_t stream) {
    order_stream_waits(stream, {});
    return order_of(stream).awaited;
}

void order_stream_waits(cudaStream_t stream, const Awaited &awaited) {
    StreamOrder &order = order_of(stream);
    DeviceOrder &device = orders().devices[stream_device(stream)];
    order.awaited.add(awaited);
    if (order.non_blocking)
        return;
    order.awaited.add(stream_is_default(stream) ? device.blocking_streams
                                                : device.default_stream.awaited);
    device.blocking_streams.add(order.awaited);
}

void order_join_device(int device) {
    order_stream_waits(nullptr, orders().devices[device].blocking_streams);
}

void order_issue(cudaStream_t stream, Work work) {
    Orders &all = orders();
    work.number = ++all.issued;
    work.began = ++block.now;
    while (!all.unawaited.empty() && work.number - all.unawaited.front().number >= most_unawaited)
        all.unawaited.pop_front();
    if (!all.unawaited.empty() && !all.unawaited.back().ended)
        all.unawaited.back().ended = work.began;
    all.unawaited.push_back(work);
    has_unawaited_work = true;
    Awaited own;
    own.add(work);
    order_stream_waits(stream, own);
}

void order_host_waits(const Awaited &awaited) {
    std::deque<Work> &works = orders().unawaited;
    if (!works.empty() && !works.back().ended)
        works.back().ended = ++block.now;
    works.erase(std::remove_if(works.begin(), works.end(),
                               [&](const Work &work) { return awaited.has(work); }),
                works.end());
    has_unawaited_work = !works.empty();
}

void order_host_waits_for_all() {
    orders().unawaited.clear();
    has_unawaited_work = false;
}

bool order_host_has(const Awaited &awaited) {
    return std::none_of(unawaited_work().begin(), unawaited_work().end(),
                        [&](const Work &work) { return awaited.has(work); });
}

const std::deque<Work> &unawaited_work() {
    return orders().unawaited;
}

} // namespace pargrade_cuda
