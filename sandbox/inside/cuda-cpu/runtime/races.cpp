#include "races.hpp"

#include "race_report.hpp"
#include "stream_races.hpp"
#include "windows.hpp"

#include <algorithm>

namespace pargrade_cuda {

unsigned races_suspected;
Time global_horizon;

namespace {

constexpr unsigned most_suspects = 16, handovers = 3;

Race suspects[most_suspects];
Time released_at[handovers], handed_over_at[handovers]; // by at least that Handover

Time handed_over_by(Handover handover) {
    return handed_over_at[static_cast<int>(handover)];
}

bool came_before_in_warp(const Trace &trace) {
    const Warp &warp = *block.warp;
    return trace.thread() / warp_size == block.number / warp_size &&
           (trace.time < warp.all_met_at ||
            trace.time < warp.met_at[block.number % warp_size][trace.thread() % warp_size]);
}

inline bool came_before(const Trace &trace, bool shared) {
    if (trace.time < races_horizon(shared))
        return true;
    if (trace.time >= block.began_at &&
        (trace.time < block.met_at || trace.thread() == block.number || came_before_in_warp(trace)))
        return true;
    return trace.time < handed_over_by(shared ? Handover::lock : Handover::fence) ||
           (trace.time < block.launched_at && !rival_at(trace.time));
}

inline bool is_atomic(Manner manner) {
    return manner >= Manner::atomic;
}

Touch read_in(const Cell &cell) {
    return {cell.read.time, cell.read.site(), cell.read.thread(), cell.read_manner};
}

Touch write_in(const Cell &cell) {
    return {cell.write.time, cell.write.site(), cell.write.thread(), cell.write_manner()};
}

Race race_with(const Touch &earlier, const Access &access, Race::Order order) {
    return {region_near(access.address),
            access.address,
            access.size,
            digest_at(access.address, access.size),
            earlier,
            {block.now, access.site, static_cast<uint16_t>(block.number), access.manner},
            order,
            earlier.time < handed_over_by(Handover::flag)};
}

void suspect(const Race &race) {
    if (races_suspected == most_suspects) // a long access, none of which has been made yet
        return;
    suspects[races_suspected++] = race;
}

__attribute__((noinline)) void read_after_write(const Cell &cell, const Access &access) {
    Race race = race_with(write_in(cell), access, Race::write_then_read);
    race.size = cell.write_size();
    race.overwritten = cell.overwritten;
    race_judge(race);
}

// The suspects of an earlier write have their values by now; those of this one's other parts do
// not.
void settle_before(const Access &access) {
    const Race &last = suspects[races_suspected - 1];
    if (last.later.site != access.site ||
        static_cast<const char *>(last.address) + last.size != access.address ||
        digest_at(last.address, last.size) != last.overwritten)
        races_judge_suspects();
}

inline void compare_read(Cell &cell, bool shared, const Access &access) {
    if (!came_before(cell.write, shared))
        read_after_write(cell, access);
    if (came_before(cell.read, shared)) {
        cell.read = Trace::now(access.site);
        cell.read_manner = access.manner;
    }
    cell.last_reader = static_cast<uint16_t>(block.number);
}

inline void compare_write(Cell &cell, bool shared, const Access &access) {
    if (races_suspected)
        settle_before(access);
    bool atomic = is_atomic(access.manner), after_atomic = is_atomic(cell.write_manner());
    if (!came_before(cell.read, shared))
        suspect(race_with(read_in(cell), access, Race::read_then_write));
    if (!(atomic && after_atomic) && !came_before(cell.write, shared)) {
        if (atomic)
            read_after_write(cell, access);
        else
            suspect(race_with(write_in(cell), access, Race::two_writes));
    }
    // The plain write that set a counter up is what the other threads' atomics may race with.
    if (atomic && cell.write_manner() == Manner::plain && cell.write.time >= races_horizon(shared))
        return;
    bool repeated = cell.write.time == block.now && cell.write.thread() == block.number &&
                    cell.write_size() == access.size;
    if (!repeated)
        cell.overwritten = digest_at(access.address, access.size);
    cell.set_write(Trace::now(access.site), access.size, access.manner);
}

void compare_with_copies(const Access &access) {
    for (const Work *copy : rival_copies()) {
        Touch touch = {copy->began, copy->site, 0, Manner::plain};
        if (access.writes && copy->read.overlaps(access.address, access.size))
            suspect(race_with(touch, access, Race::read_then_write));
        if (!copy->changes || !copy->written.overlaps(access.address, access.size))
            continue;
        if (access.writes && !is_atomic(access.manner)) {
            suspect(race_with(touch, access, Race::two_writes));
        } else {
            Race race = race_with(touch, access, Race::write_then_read);
            race.overwritten++; // the copy is known to have changed it
            race_judge(race);
        }
    }
}

bool is_shared(const void *address) {
    return region_near(address)->space == Space::shared;
}

void forget_all_times() {
    order_host_waits_for_all();
    shadow_release_all();
    memset(block.warps, 0, sizeof block.warps);
    std::fill_n(released_at, handovers, 0);
    block.now = 0;
}

} // namespace

void races_issue_launch(const char *name, const Launch &launch) {
    if (block.now > UINT32_MAX / 2)
        forget_all_times();
    else if (shadow_ran_out())
        shadow_release_all();
    rivals_find(launch.stream);
    order_issue(launch.stream, {name, launch.site, {}, {}, false, 0, 0, 0});
}

void races_begin_launch() {
    block.launched_at = ++block.now;
    global_horizon = std::min(block.now, rivals_began());
    std::fill_n(handed_over_at, handovers, 0);
    race_begin_round();
}

void races_note(Region &region, const Access &access) {
    bool shared = region.space == Space::shared;
    Cell *cell = shadow_cell(region, access.address);
    if (cell && is_atomic(access.manner) && cell->read.time >= block.met_at &&
        cell->last_reader == block.number)
        region.peeked = true;
    if (cell && access.writes)
        compare_write(*cell, shared, access);
    else if (cell)
        compare_read(*cell, shared, access);
    if (!shared && global_horizon < block.launched_at)
        compare_with_copies(access);
}

__attribute__((noinline)) void races_compare_read(Cell &cell, const void *address, size_t size,
                                                  Site site) {
    compare_read(cell, is_shared(address), {address, size, 1, false, Manner::plain, site});
}

__attribute__((noinline)) void races_compare_write(Cell &cell, const void *address, size_t size,
                                                   Site site) {
    compare_write(cell, is_shared(address), {address, size, 1, true, Manner::plain, site});
}

void races_release(Handover handover) {
    std::fill_n(released_at, static_cast<int>(handover) + 1, ++block.now);
}

void races_acquire() {
    std::copy_n(released_at, handovers, handed_over_at);
}

void races_judge_suspects() {
    for (unsigned i = 0; i < races_suspected; i++)
        race_judge(suspects[i]);
    races_suspected = 0;
}

} // namespace pargrade_cuda
