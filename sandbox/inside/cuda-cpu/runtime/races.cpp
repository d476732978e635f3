#include "races.hpp"

#include "race_report.hpp"

#include <cstring>

namespace pargrade_cuda {

unsigned races_suspected;

namespace {

// The last write to an address, and the first read that no meeting has made old.
struct Cell {
    const void *address;
    uint64_t overwritten;
    Touch write, read;
    uint16_t last_reader;
};

// Shared memory fits into its table. Global memory does not: a cell goes to its latest user, so
// accesses far apart are not compared, and the table costs no more than this.
constexpr uint32_t cell_count = 1 << 16;
constexpr unsigned most_suspects = 16;

Cell tables[2][cell_count];
Race suspects[most_suspects];
Time released_at[2], handed_over_at[2]; // for global and for shared memory

inline Cell &cell_for(const Region &region, const void *address) {
    size_t offset = region.offset_of(address);
    size_t index = region.first_cell + offset / 4 + offset % 4 * (cell_count / 4);
    Cell &cell = tables[region.space == Space::shared][index % cell_count];
    if (cell.address != address) {
        cell.address = address;
        cell.write.time = cell.read.time = 0;
    }
    return cell;
}

bool came_before_in_warp(const Touch &touch) {
    unsigned self = block.thread->number;
    const Warp &warp = *block.warp;
    return touch.thread / warp_size == self / warp_size &&
           (touch.time < warp.all_met_at ||
            touch.time < warp.met_at[self % warp_size][touch.thread % warp_size]);
}

inline bool came_before(const Touch &touch, const Region &region) {
    bool shared = region.space == Space::shared;
    if (touch.time < block.met_at && (shared || touch.time >= block.began_at))
        return true;
    if (touch.time < handed_over_at[shared])
        return true;
    return touch.time >= block.began_at &&
           (touch.thread == block.thread->number || came_before_in_warp(touch));
}

inline Touch touch_now(size_t size, Manner manner, Site site) {
    return {block.now, site_code(site), block.thread->number, manner, static_cast<uint8_t>(size)};
}

inline bool is_atomic(Manner manner) {
    return manner >= Manner::atomic;
}

void suspect(const Race &race) {
    if (races_suspected < most_suspects)
        suspects[races_suspected++] = race;
}

__attribute__((noinline)) void read_after_write(const Region &region, const Cell &cell,
                                                Touch read) {
    race_judge({&region, cell.address, cell.overwritten, cell.write, read, Race::write_then_read});
}

__attribute__((noinline)) void check_write(Region &region, const Cell &cell, Touch write) {
    uint64_t present = value_at(cell.address, write.size);
    if (!came_before(cell.read, region))
        suspect({&region, cell.address, present, cell.read, write, Race::read_then_write});
    if (came_before(cell.write, region) ||
        (is_atomic(write.manner) && is_atomic(cell.write.manner)))
        return;
    if (is_atomic(write.manner))
        read_after_write(region, cell, write);
    else
        suspect({&region, cell.address, present, cell.write, write, Race::two_writes});
}

} // namespace

void races_begin_launch() {
    if (block.now > UINT32_MAX / 2) {
        memset(tables, 0, sizeof tables);
        memset(block.warps, 0, sizeof block.warps);
        block.now = 0;
    }
    block.launched_at = ++block.now;
    for (int shared : {0, 1})
        released_at[shared] = handed_over_at[shared] = block.now;
    race_forget_values();
}

void races_note_read(Region &region, const void *address, size_t size, Manner manner, Site site) {
    Cell &cell = cell_for(region, address);
    if (!came_before(cell.write, region))
        read_after_write(region, cell, touch_now(size, manner, site));
    if (came_before(cell.read, region))
        cell.read = touch_now(size, manner, site);
    cell.last_reader = block.thread->number;
}

void races_note_write(Region &region, const void *address, size_t size, Manner manner, Site site) {
    Cell &cell = cell_for(region, address);
    Touch write = touch_now(size, manner, site);
    if (is_atomic(manner) && cell.read.time >= block.met_at && cell.last_reader == write.thread)
        region.peeked = true;
    if (!came_before(cell.read, region) || !came_before(cell.write, region))
        check_write(region, cell, write);
    // The plain write that set a counter up is what the other threads' atomics may race with.
    if (is_atomic(manner) && cell.write.manner == Manner::plain && cell.write.time >= block.met_at)
        return;
    bool repeated = cell.write.time == write.time && cell.write.thread == write.thread &&
                    cell.write.size == size;
    if (!repeated)
        cell.overwritten = value_at(address, size);
    cell.write = write;
}

void races_release(bool fenced) {
    released_at[0] = ++block.now;
    if (fenced)
        released_at[1] = block.now;
}

void races_acquire() {
    handed_over_at[0] = released_at[0];
    handed_over_at[1] = released_at[1];
}

void races_judge_suspects() {
    for (unsigned i = 0; i < races_suspected; i++)
        race_judge(suspects[i]);
    races_suspected = 0;
}

} // namespace pargrade_cuda
