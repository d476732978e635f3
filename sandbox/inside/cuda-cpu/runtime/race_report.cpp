#include "race_report.hpp"

#include <map>

namespace pargrade_cuda {
namespace {

enum class Gravity { none, warning, finding };

struct Raised {
    uint64_t value;
    Time met_at;
};

// For each site, the value that its racing writes to global memory have stored in this launch.
std::map<int32_t, Raised> &raised_values() {
    static auto *values = new std::map<int32_t, Raised>;
    return *values;
}

Site site_of(const Touch &touch) {
    return reinterpret_cast<const char *>(&race_judge) + touch.site;
}

const Touch &write_of(const Race &race) {
    return race.order == Race::write_then_read ? race.earlier : race.later;
}

bool either_is(const Race &race, Manner manner) {
    return race.earlier.manner == manner || race.later.manner == manner;
}

// Graph algorithms race on purpose: all threads store one value, or they only ever lower a
// distance or a label. The same marks can be a mistake, so they get a warning.
Gravity weigh_global(const Race &race, uint64_t value) {
    if (race.earlier.manner != Manner::plain || race.later.manner != Manner::plain)
        return Gravity::none;
    if (race.order == Race::two_writes || value < race.overwritten)
        return Gravity::warning;
    Raised now = {value, block.met_at};
    Raised &first = raised_values().insert({write_of(race).site, now}).first->second;
    if (first.met_at >= block.began_at && first.met_at != block.met_at)
        first = now; // the next round of a loop with a barrier in it
    return first.value == value ? Gravity::warning : Gravity::finding;
}

Gravity weigh_shared(const Race &race) {
    const Touch &write = write_of(race);
    if (race.order != Race::two_writes && write.manner >= Manner::atomic)
        return write.manner == Manner::counting && !race.region->peeked &&
                       !either_is(race, Manner::is_volatile)
                   ? Gravity::finding
                   : Gravity::none;
    bool one_store = race.order == Race::two_writes && race.earlier.site == race.later.site;
    if (either_is(race, Manner::is_volatile)) {
        if (!one_store && race.earlier.thread / warp_size == race.later.thread / warp_size &&
            !either_is(race, Manner::atomic))
            stop_unsupported(
                "warp-synchronous code whose lanes take different ways without __syncwarp");
        if (race.earlier.manner != Manner::plain && race.later.manner != Manner::plain)
            return Gravity::none;
    }
    return one_store ? Gravity::warning : Gravity::finding; // one of the threads wins, on a GPU too
}

void report_race(const Race &race, Gravity gravity) {
    bool same_block = race.earlier.time >= block.began_at;
    const char *later = race.order == Race::write_then_read
                            ? race.later.manner >= Manner::atomic ? "updates" : "reads"
                            : "writes";
    const char *earlier = race.order == Race::read_then_write ? "read" : "wrote";
    std::string other_thread =
        same_block ? thread_title(race.earlier.thread) : "a thread of another block";
    Remark other = {format("%s %s it here", other_thread.c_str(), earlier),
                    frames_of(site_of(race.earlier))};
    Remark remark = {
        format(
            "race: %s %s offset %zu of %s, which another thread %s %s",
            thread_title(race.later.thread).c_str(), later, race.region->offset_of(race.address),
            region_title(*race.region).c_str(), earlier,
            same_block
                ? "with no barrier in between (is __syncthreads() or an atomic missing?)"
                : "in another block (blocks run in any order; use an atomic or a second kernel)"),
        frames_from(site_of(race.later))};
    if (gravity == Gravity::finding)
        stop_on_finding(remark, &other);
    report_warning(remark, &other);
}

} // namespace

void race_judge(const Race &race) {
    uint64_t value = value_at(race.address, write_of(race).size);
    if (value == race.overwritten)
        return;
    Gravity gravity =
        race.region->space == Space::shared ? weigh_shared(race) : weigh_global(race, value);
    if (gravity == Gravity::finding ||
        (gravity == Gravity::warning && may_warn(site_of(race.later))))
        report_race(race, gravity);
}

void race_forget_values() {
    raised_values().clear();
}

} // namespace pargrade_cuda
