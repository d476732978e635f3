#include "count_requests.hpp"

#include <algorithm>

namespace pargrade_cuda {
namespace counting {
namespace {

constexpr unsigned sector_size = 32, line_size = 128, bank_count = 32, bank_width = 4;
constexpr unsigned widest_access = 16, least_lanes_for_a_pattern = 8;
constexpr size_t joining_reach = 16, most_atomic_targets = 1 << 14;

bool is_first_half(const Request &low, const Request &high) {
    if (low.route != high.route || low.size != high.size || low.lanes != high.lanes ||
        low.size == widest_access || is_atomic(low.route))
        return false;
    auto fits = [&](unsigned lane) {
        uintptr_t address = low.addresses[lane];
        return !(address & (2 * low.size - 1)) && high.addresses[lane] == address + low.size;
    };
    return fits(__builtin_ctz(low.lanes)) && lanes_that(low.lanes, fits) == low.lanes;
}

bool join_with_earlier(std::vector<Request> &requests, size_t &index) {
    for (size_t other = index; other-- > index - std::min(index, joining_reach);) {
        if (is_first_half(requests[index], requests[other]))
            requests[other] = requests[index];
        else if (!is_first_half(requests[other], requests[index]))
            continue;
        requests[other].size *= 2;
        requests[index].lanes = 0;
        index = other;
        return true;
    }
    return false;
}

// The addresses of some lanes, in rising order.
class Sorted {
public:
    Sorted(const Request &request, Lanes lanes) {
        each_lane(lanes, [&](unsigned lane) { addresses[count++] = request.addresses[lane]; });
        if (!std::is_sorted(addresses, addresses + count))
            std::sort(addresses, addresses + count);
    }

    // Calls `visit` with the number of each unit that an address lies in.
    template <class Visit> void each_unit(uintptr_t unit, Visit visit) const {
        for (unsigned i = 0; i < count; i++)
            if (!i || (addresses[i] ^ addresses[i - 1]) >= unit)
                visit(addresses[i] / unit);
    }
    unsigned units(uintptr_t unit) const {
        unsigned found = 0;
        each_unit(unit, [&](uintptr_t) { found++; });
        return found;
    }
    // For each unit, the most lanes that have one address in it; and the sum of those.
    unsigned turns(uintptr_t unit) const {
        unsigned sum = 0;
        for (unsigned i = 0, run = 0, most = 0; i < count; i++) {
            run = i && addresses[i] == addresses[i - 1] ? run + 1 : 1;
            most = i && (addresses[i] ^ addresses[i - 1]) < unit ? most : 0;
            sum += run > most;
            most = std::max(most, run);
        }
        return sum;
    }

private:
    uintptr_t addresses[warp_size];
    unsigned count = 0;
};

// The distance between most neighbouring lanes, or 0 if there is no such.
uintptr_t usual_stride(const Request &request) {
    uintptr_t strides[warp_size], last = 0, leader = 0;
    unsigned count = 0, lead = 0;
    each_lane(request.lanes, [&](unsigned lane) {
        uintptr_t address = request.addresses[lane];
        if (last)
            strides[count++] = address > last ? address - last : last - address;
        last = address;
    });
    for (unsigned i = 0; i < count; i++) {
        leader = lead ? leader : strides[i];
        lead += strides[i] == leader ? 1 : -1;
    }
    return 2 * std::count(strides, strides + count, leader) > count ? leader : 0;
}

// Whether most lanes have moved on by `distance` since the site's last request. Those that go with
// their neighbour, as along the row of a matrix that they share, do not count.
bool has_moved_by(const SiteProfile &site, const Request &request, uintptr_t distance) {
    Lanes moved = lanes_that(request.lanes, [&](unsigned lane) {
        return request.addresses[lane] - site.last_addresses[lane] == distance &&
               request.addresses[lane] != request.addresses[lane ^ 1];
    });
    return 2 * lane_count(moved) > lane_count(request.lanes);
}

struct Pattern {
    uintptr_t stride;
    bool walks; // each lane goes through a stretch of its own

    // Where the data says what a lane needs, the program has no choice.
    bool is_chosen(const Request &request) const {
        return lane_count(request.lanes) >= least_lanes_for_a_pattern &&
               (stride ? stride > request.size : walks);
    }
};

void note_waste(SiteProfile &site, const Pattern &pattern, Waste waste, double weight) {
    site.waste.requests += weight;
    site.waste.taken += weight * waste.taken;
    site.waste.needed += weight * waste.needed;
    site.waste.cycles += weight * waste.cycles;
    site.strided += pattern.stride ? weight : 0;
    site.stride = pattern.stride ? pattern.stride : site.stride;
}

double global_cycles(unsigned lines, unsigned sectors) {
    return lines + sectors / 2.0;
}

unsigned units_for(unsigned bytes, unsigned unit) {
    return (bytes + unit - 1) / unit;
}

void profile_global(SiteProfile &site, const Request &request, Pattern pattern, double weight) {
    Sorted sorted(request, request.lanes);
    unsigned sectors = sorted.units(sector_size), bytes = sorted.units(1) * request.size;
    unsigned needed = units_for(bytes, sector_size);
    double cycles = global_cycles(sorted.units(line_size), sectors);
    site.transactions += weight * sectors;
    site.cycles += weight * cycles;
    if (sectors >= 2 * needed && pattern.is_chosen(request))
        note_waste(site, pattern,
                   {1, double(sectors), double(needed),
                    cycles - global_cycles(units_for(bytes, line_size), needed)},
                   weight);
}

void profile_reuse(KernelProfile &kernel, const Request &request, double weight) {
    Sorted(request, request.lanes).each_unit(sector_size, [&](uintptr_t sector) {
        kernel.loaded += weight;
        kernel.first_loaded += kernel.loaded_in_block.insert(sector).second ? weight : 0;
    });
}

bool lanes_pair_up(const Request &request, unsigned partner) {
    return !lanes_that(request.lanes, [&](unsigned lane) {
        return (request.lanes >> (lane ^ partner) & 1) &&
               request.addresses[lane] != request.addresses[lane ^ partner];
    });
}

// Shared memory serves 128 bytes at a time, so wide accesses go by half or quarter warps. Loads go
// twice as many at a time if their lanes want the same in pairs.
unsigned lanes_in_phase(const Request &request) {
    if (request.size <= bank_width)
        return warp_size;
    bool paired =
        request.route == shared_load && (lanes_pair_up(request, 1) || lanes_pair_up(request, 2));
    return (paired ? 2 : 1) * bank_count * bank_width / request.size;
}

unsigned wavefronts_of(const Request &request, Lanes lanes) {
    unsigned width = std::max(request.size, bank_width), in_bank[bank_count] = {}, most = 0;
    unsigned last_bank = bank_count * bank_width / width - 1;
    Sorted(request, lanes).each_unit(width, [&](uintptr_t word) {
        most = std::max(most, ++in_bank[word & last_bank]);
    });
    return most;
}

void profile_shared(SiteProfile &site, const Request &request, Pattern pattern, double weight) {
    unsigned wavefronts = 0, phases = 0, count = lanes_in_phase(request);
    for (unsigned first = 0; first < warp_size; first += count) {
        unsigned here = wavefronts_of(request, request.lanes & ~0U >> (warp_size - count) << first);
        wavefronts += here;
        phases += here > 0;
    }
    site.transactions += weight * wavefronts;
    site.cycles += weight * wavefronts;
    if (wavefronts >= 2 * phases && pattern.is_chosen(request))
        note_waste(site, pattern,
                   {1, double(wavefronts), double(phases), double(wavefronts - phases)}, weight);
}

void profile_atomic(SiteProfile &site, const Request &request, double weight) {
    Sorted sorted(request, request.lanes);
    site.transactions += weight * sorted.turns(sector_size);
    site.atomics.lanes += weight * lane_count(request.lanes);
    site.atomics.alike += weight * sorted.turns(UINTPTR_MAX);
    site.atomics.traced += lane_count(request.lanes);
    sorted.each_unit(1, [&](uintptr_t address) {
        site.atomics.distinct += site.atomics.targets.size() >= most_atomic_targets ||
                                 site.atomics.targets.insert(address).second;
    });
}

} // namespace

void join_requests(std::vector<Request> &requests) {
    for (size_t last = 1; last < requests.size(); last++)
        for (size_t index = last; join_with_earlier(requests, index);) {
        }
    requests.erase(std::remove_if(requests.begin(), requests.end(),
                                  [](const Request &request) { return !request.lanes; }),
                   requests.end());
}

void profile_request(KernelProfile &kernel, const Request &request, double weight) {
    SiteProfile &site = kernel.sites[{request.site, request.route}];
    site.requests += weight;
    if (is_atomic(request.route))
        return profile_atomic(site, request, weight);
    Pattern pattern = {usual_stride(request), has_moved_by(site, request, request.size)};
    if (is_shared(request.route)) {
        profile_shared(site, request, pattern, weight);
    } else {
        profile_global(site, request, pattern, weight);
        if (request.route == global_load && !pattern.is_chosen(request))
            profile_reuse(kernel, request, weight);
        bool sweeps = pattern.walks || has_moved_by(site, request, kernel.threads * request.size);
        uint64_t accesses = lane_count(request.lanes);
        kernel.launch.accesses += accesses;
        kernel.launch.sweeping += sweeps ? accesses : 0;
        kernel.launch.bytes += accesses * request.size;
    }
    std::copy(request.addresses, request.addresses + warp_size, site.last_addresses);
}

} // namespace counting
} // namespace pargrade_cuda
