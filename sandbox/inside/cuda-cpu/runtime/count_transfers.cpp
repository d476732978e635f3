#include "count_transfers.hpp"

#include "count_profile.hpp"
#include "pace.hpp"

#include <algorithm>

namespace pargrade_cuda {
namespace counting {
namespace {

// A flag or a sum may well be copied in every round. Above a piece's size, a call costs little.
constexpr size_t least_array = 256, largest_piece = 32 << 10;

const Region *device_region(const void *address) {
    const Region *region = region_at(address);
    return region && !region->is_for_host() ? region : nullptr;
}

// Zeros that stay zeros may be an edge that nothing has reached yet.
bool brings_nothing(const char *device, const char *host, size_t size) {
    return size >= least_array && memcmp(device, host, size) == 0 &&
           std::any_of(host, host + size, [](char byte) { return byte; });
}

void note_transfer(Transfers &all, const Region &region, const char *device, const char *host,
                   size_t size) {
    bool same = device == all.last_device, in_a_row = all.last_launch == launches_so_far();
    bool goes_on = device == all.last_device + all.last_size;
    all.calls++;
    all.bytes += size;
    all.pieces +=
        size <= largest_piece && !same && region.holds(all.last_device, 1) && (in_a_row || goes_on);
    all.unchanged += all.to_device && brings_nothing(device, host, size);
    all.repeated +=
        same && host == all.last_host && !in_a_row && size >= least_array && 2 * size > region.size;
    all.last_host = host, all.last_device = device, all.last_size = size;
    all.last_launch = launches_so_far();
}

} // namespace

std::map<Site, Transfers> &all_transfers() {
    static auto *all = new std::map<Site, Transfers>;
    return *all;
}

} // namespace counting

void count_copy(const void *to, const void *from, size_t size, Site site) {
    if (!is_counting() || in_library_work())
        return;
    const Region *target = counting::device_region(to), *source = counting::device_region(from);
    if (!target == !source)
        return;
    counting::Transfers &all = counting::all_transfers()[site];
    all.to_device = target;
    counting::note_transfer(all, target ? *target : *source,
                            static_cast<const char *>(target ? to : from),
                            static_cast<const char *>(target ? from : to), size);
}

} // namespace pargrade_cuda
