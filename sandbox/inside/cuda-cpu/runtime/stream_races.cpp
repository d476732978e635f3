#include "stream_races.hpp"

#include "allowance.hpp"
#include "doubts.hpp"
#include "streams.hpp"

#include <algorithm>

namespace pargrade_cuda {
namespace {

// A copy of at most so many bytes may bring the host an address that a kernel took.
constexpr size_t most_searched_for_addresses = 256;

struct Rivals {
    std::vector<Work> all;
    std::vector<const Work *> copies;
};

Rivals &rivals() {
    static auto *state = new Rivals;
    return *state;
}

bool is_copy(const Work &work) {
    return work.written.width || work.read.width;
}

void report_rival(const Work &copy, const Region &region, bool writes, const Work &rival, Site site,
                  bool rival_writes) {
    const char *did = rival_writes ? "wrote" : "read";
    if (writes && rival_writes && !may_warn(copy.site))
        return;
    Remark other = {format("%s %s it here", rival.name, did), frames_of(site)};
    Remark remark = {format("race: %s %s %s, which %s %s in another stream (%s)", copy.name,
                            writes ? "writes" : "reads", region_title(region).c_str(), rival.name,
                            did, stream_advice),
                     frames_from(copy.site)};
    if (writes && rival_writes)
        return report_warning(remark, &other);
    stop_on_finding(remark, &other);
}

void compare_cell(const Work &copy, const Region &region, const char *byte, const Cell *cell,
                  bool writes) {
    const Work *rival =
        cell->write_manner() == Manner::is_volatile ? nullptr : rival_at(cell->write.time);
    if (rival && digest_at(byte, cell->write_size()) != cell->overwritten)
        report_rival(copy, region, writes, *rival, cell->write.site(), true);
    if (writes && cell->read_manner == Manner::plain && (rival = rival_at(cell->read.time)))
        report_rival(copy, region, writes, *rival, cell->read.site(), false);
}

// Each byte of a word has sheets of its own, and most of them were never made.
void compare_row(const Work &copy, const Region &region, const char *row, size_t width,
                 bool writes) {
    for (size_t first = 0; first < sizeof(uint32_t); first++)
        for (size_t at = first; at < width; at += sizeof(uint32_t)) {
            if (const Cell *cell = shadow_find(region, row + at))
                compare_cell(copy, region, row + at, cell, writes);
            else
                at += (page_size - 1 - reinterpret_cast<uintptr_t>(row + at) % page_size) &
                      ~size_t(3);
        }
}

void compare_end(const Work &copy, const Extent &end, bool writes) {
    const Region *region = end.width ? region_at(end.start) : nullptr;
    if (!region)
        return;
    for (const Work *rival : rival_copies()) {
        if (writes && rival->read.overlaps(end))
            report_rival(copy, *region, writes, *rival, rival->site, false);
        if (rival->changes && rival->written.overlaps(end))
            report_rival(copy, *region, writes, *rival, rival->site, true);
    }
    if (rivals().all.size() == rival_copies().size() || region->sheets.empty())
        return;
    for (size_t row = 0; row < end.height; row++)
        compare_row(copy, *region, end.start + row * end.pitch, end.width, writes);
}

// The default stream's copies wait for the devices at both ends.
void join_devices_of(const Work &copy) {
    for (const Region *region : {region_at(copy.read.start), region_at(copy.written.start)})
        if (region && region->device >= 0)
            order_join_device(region->device);
}

void check_transfer(cudaStream_t stream, Work copy, bool awaited) {
    if (stream_is_default(stream))
        join_devices_of(copy);
    rivals_find(stream);
    compare_end(copy, copy.read, false);
    if (copy.changes)
        compare_end(copy, copy.written, true);
    Region *target = copy.written.width ? region_at(copy.written.start) : nullptr;
    if (target && target->has_twin())
        target->twin = {nullptr, target->twin.device_wrote || copy.changes,
                        target->twin.address_given};
    if (!awaited)
        order_issue(stream, copy);
}

void check_copied_is_set(const Call &call, const Region &region, const Extent &from) {
    for (size_t row = 0; row < from.height; row++) {
        const void *unset = find_unset(from.start + row * from.pitch, from.width);
        if (unset && is_new_doubt(Doubt::unset, call.site))
            report_doubt(Doubt::unset,
                         {format("%s copies offset %zu of %s", call.name, region.offset_of(unset),
                                 region_title(region).c_str()),
                          frames_from(call.site)});
        if (unset)
            return;
    }
}

// Finds a copy that the host's access meets, or else the stretch around it that meets none.
const Work *copy_in_the_way(bool *writes, Region &region, const Access &access) {
    auto *first = static_cast<const char *>(access.address);
    auto &known = region.clear[access.writes];
    uint64_t newest = unawaited_work().back().number;
    if (known.work >= newest && first >= known.start && first + access.size <= known.end)
        return nullptr;
    known = {newest, region.start, region.start + region.size};
    for (const Work &work : unawaited_work())
        for (const Extent *end : {&work.written, &work.read}) {
            *writes = end == &work.written;
            if (!end->width || !(*writes || access.writes))
                continue;
            if (end->overlaps(first, access.size))
                return &work;
            if (end->end() <= first)
                known.start = std::max(known.start, end->end());
            else
                known.end = std::min(known.end, end->start);
        }
    return nullptr;
}

} // namespace

void rivals_find(cudaStream_t stream) {
    const Awaited &awaited = order_enter(stream);
    Rivals &own = rivals();
    own.all.clear();
    own.copies.clear();
    for (const Work &work : unawaited_work())
        if (!awaited.has(work))
            own.all.push_back(work);
    for (Work &work : own.all) {
        work.ended = work.ended ? work.ended : block.now + 1;
        if (is_copy(work))
            own.copies.push_back(&work);
    }
}

Time rivals_began() {
    return rivals().all.empty() ? UINT32_MAX : rivals().all.front().began;
}

const Work *rival_at(Time time) {
    return work_at(rivals().all, time);
}

const std::vector<const Work *> &rival_copies() {
    return rivals().copies;
}

bool meets_copy(const void *start, size_t size, bool writes) {
    return std::any_of(rival_copies().begin(), rival_copies().end(), [=](const Work *copy) {
        return (copy->changes && copy->written.overlaps(start, size)) ||
               (writes && copy->read.overlaps(start, size));
    });
}

void check_copy(const Call &call, cudaStream_t stream, Extent to, Extent from, bool awaited) {
    bool changes = false;
    for (size_t row = 0; is_checking() && row < to.height && !changes; row++)
        changes = memcmp(to.start + row * to.pitch, from.start + row * from.pitch, to.width) != 0;
    const Region *source = region_at(from.start), *target = region_at(to.start);
    if (is_checking() && source && (!target || target->is_for_host())) {
        check_copied_is_set(call, *source, from);
        note_device_addresses(from.start, std::min(from.width, most_searched_for_addresses));
    }
    // Ordinary host memory has been read when the call returns.
    check_transfer(stream, {call.name, call.site, source ? from : Extent(), to, changes, 0, 0, 0},
                   awaited);
}

void check_fill(const Call &call, cudaStream_t stream, Extent to, int byte, bool awaited) {
    bool changes = false;
    for (size_t row = 0; is_checking() && row < to.height && !changes; row++) {
        const char *start = to.start + row * to.pitch;
        changes = *start != static_cast<char>(byte) || memcmp(start, start + 1, to.width - 1) != 0;
    }
    check_transfer(stream, {call.name, call.site, {}, to, changes, 0, 0, 0}, awaited);
}

void check_collective(const Call &call, cudaStream_t stream, Extent to, Extent from) {
    check_transfer(stream, {call.name, call.site, from, to, true, 0, 0, 0}, false);
}

bool host_is_early(Remark *where, Region &region, const Access &access) {
    if (unawaited_work().empty())
        return false;
    const Cell *cell = shadow_find(region, access.address);
    bool writes = true;
    Site site;
    if (const Work *copy = copy_in_the_way(&writes, region, access)) {
        site = copy->site;
    } else if (cell && cell->write_manner() != Manner::is_volatile &&
               work_at(unawaited_work(), cell->write.time)) {
        writes = true;
        site = cell->write.site();
    } else if (cell && access.writes && cell->read_manner == Manner::plain &&
               work_at(unawaited_work(), cell->read.time)) {
        writes = false;
        site = cell->read.site();
    } else {
        return false;
    }
    *where = {writes ? "the device writes it here" : "the device reads it here", frames_of(site)};
    return true;
}

} // namespace pargrade_cuda
