// Work is done as soon as it is issued. This keeps track of what a GPU would still be free to do
// later: which launches and copies the host, each stream and each event have waited for.
#pragma once

#include "block.hpp"

#include <algorithm>
#include <atomic>
#include <bitset>
#include <deque>

namespace pargrade_cuda {

// The bytes at one end of a copy.
struct Extent {
    const char *start;
    size_t width, height, pitch;

    const char *end() const {
        return width ? start + (height - 1) * pitch + width : start;
    }
    bool overlaps(const void *address, size_t size) const;
    bool overlaps(const Extent &other) const;
};

inline Extent one_stretch(const void *start, size_t size) {
    return {static_cast<const char *>(start), size, 1, size};
}

// A launch or a copy.
struct Work {
    const char *name;
    Site site;
    Extent read, written; // a copy's
    bool changes;         // whether a copy leaves other bytes than it found
    uint64_t number;
    Time began, ended; // a kernel's accesses lie between; the newest work has not ended, which is 0
};

// Older work is taken to have ended.
constexpr size_t most_unawaited = 256;

// A set of recent work.
class Awaited {
public:
    void add(const Work &work);
    void add(const Awaited &more);
    bool has(const Work &work) const;

private:
    uint64_t newest = 0;
    std::bitset<most_unawaited> before_newest;
};

void order_add_stream(cudaStream_t stream, unsigned flags);
// What new work in the stream comes after, besides all that the host has waited for.
const Awaited &order_enter(cudaStream_t stream);
void order_stream_waits(cudaStream_t stream, const Awaited &awaited);
// The default stream waits for that of another device.
void order_join_device(int device);
// Numbers the work and gives it its time.
void order_issue(cudaStream_t stream, Work work);

void order_host_waits(const Awaited &awaited);
void order_host_waits_for_all();
bool order_host_has(const Awaited &awaited);

// The work that the host has not waited for, oldest first.
const std::deque<Work> &unawaited_work();
// Whether there is any. It may be read without the lock.
extern std::atomic<bool> has_unawaited_work;

// The work in a list, oldest first, that was under way at the time; or null.
template <class List> const Work *work_at(const List &works, Time time) {
    auto after =
        std::upper_bound(works.begin(), works.end(), time,
                         [](Time sought, const Work &work) { return sought < work.began; });
    if (after == works.begin())
        return nullptr;
    const Work &work = *--after;
    return !work.ended || time < work.ended ? &work : nullptr;
}

} // namespace pargrade_cuda
