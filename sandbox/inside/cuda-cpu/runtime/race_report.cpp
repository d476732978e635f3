#include "race_report.hpp"

#include "doubts.hpp"
#include "stream_races.hpp"

#include <atomic>
#include <map>

namespace pargrade_cuda {
namespace {

// A warning is a doubt too. An `unsettled` race is a warning that becomes a finding when the
// program ends, unless its kernel has by then been run again without such a race. That is how a
// relaxation ends, whichever way its values move; a lost update that nothing makes good does not.
enum class Gravity { none, doubt, warning, unsettled, finding };

constexpr unsigned longest_chain = 64, barriers_in_a_round = 2;

struct Stored {
    uint64_t value;
    Time met_at;
};

struct Unsettled {
    Remark remark, other;
};

using KernelCode = void (*)(const void *);

struct Rounds {
    std::map<Site, Stored> stored; // by each site's racing writes in this round
    std::map<KernelCode, Unsettled> unsettled;
    // Of this round: it has an unsettled race; no later round of a block's own loop can settle it;
    // the running block has one, and had passed so many barriers at its last.
    bool raced, for_good, in_this_block;
    unsigned barriers;
};

Rounds &rounds() {
    static auto *state = new Rounds();
    return *state;
}

std::atomic<bool> any_unsettled;

void settle_running_kernel() {
    rounds().unsettled.erase(block.kernel->thread);
    any_unsettled = !rounds().unsettled.empty();
}

const Touch &write_of(const Race &race) {
    return race.order == Race::write_then_read ? race.earlier : race.later;
}

bool either_is(const Race &race, Manner manner) {
    return race.earlier.manner == manner || race.later.manner == manner;
}

bool either_is_atomic(const Race &race) {
    return race.earlier.manner >= Manner::atomic || race.later.manner >= Manner::atomic;
}

// A plain store beside an atomic can undo the atomic, whatever value it happened to find.
bool is_store_beside_atomic(const Race &race) {
    const Touch &store = race.order == Race::two_writes ? race.later : race.earlier;
    return race.order != Race::read_then_write && store.manner == Manner::plain &&
           either_is_atomic(race);
}

bool is_across_streams(const Race &race) {
    return race.earlier.time < block.launched_at;
}

// As in a search level by level, or with a flag that says "found".
bool stores_one_value(const Race &race) {
    Stored now = {value_at(race.address, race.size), block.met_at};
    Stored &first = rounds().stored.insert({write_of(race).site, now}).first->second;
    if (first.met_at >= block.began_at && first.met_at != block.met_at)
        first = now; // the next round of a loop with a barrier in it
    return first.value == now.value;
}

// As in pointer jumping and union-find, where the old index and the new one lead to the same root.
bool shortens_chain(const Race &race) {
    uint32_t index = race.overwritten;
    uint64_t value = value_at(race.address, race.size);
    if (race.size != sizeof index || value == index)
        return false;
    for (unsigned i = 0; i < longest_chain && index < race.region->size / sizeof index; i++) {
        const char *link = race.region->start + size_t(index) * sizeof index;
        if (link == race.address)
            return false;
        if ((index = static_cast<uint32_t>(value_at(link, sizeof index))) == value)
            return true;
    }
    return false;
}

// As in a sieve, `if (sorted) sorted = 0` or `if (at < 0) at = i`. None of these is fresh memory.
bool sets_flag(const Race &race) {
    uint64_t value = value_at(race.address, race.size);
    return (race.overwritten <= 1 && value <= 1) || race.overwritten == UINT32_MAX;
}

Gravity weigh_across_streams(const Race &race) {
    if (is_store_beside_atomic(race))
        return Gravity::finding;
    return race.order == Race::two_writes ? Gravity::warning : Gravity::finding;
}

Gravity weigh_global(const Race &race) {
    if (either_is(race, Manner::is_volatile))
        return Gravity::none;
    if (is_across_streams(race))
        return weigh_across_streams(race);
    // The last block to finish may clear the counter that told it so.
    if (is_store_beside_atomic(race) && race.order == Race::write_then_read &&
        race.later.manner != Manner::locking && !shortens_chain(race))
        return Gravity::unsettled;
    if (race.flag_between || either_is_atomic(race))
        return Gravity::doubt;
    if (race.order == Race::two_writes || shortens_chain(race) || stores_one_value(race))
        return Gravity::warning;
    return Gravity::unsettled;
}

Gravity weigh_shared(const Race &race) {
    const Touch &write = write_of(race);
    if (race.order != Race::two_writes && write.manner >= Manner::atomic) {
        if (either_is(race, Manner::is_volatile))
            return Gravity::none;
        return write.manner == Manner::counting && !race.region->peeked ? Gravity::finding
                                                                        : Gravity::doubt;
    }
    bool one_store = race.order == Race::two_writes && race.earlier.site == race.later.site;
    if (either_is(race, Manner::is_volatile)) {
        if (!one_store && race.earlier.thread / warp_size == race.later.thread / warp_size &&
            !either_is(race, Manner::atomic) && !either_is(race, Manner::locking))
            stop_unsupported(
                "warp-synchronous code whose lanes take different ways without __syncwarp");
        if (race.earlier.manner != Manner::plain && race.later.manner != Manner::plain)
            return Gravity::none;
    }
    // One of the threads wins, on a GPU too.
    return one_store || sets_flag(race) ? Gravity::warning : Gravity::finding;
}

Unsettled describe_race(const Race &race) {
    const char *later = race.order != Race::write_then_read   ? "writes"
                        : race.later.manner >= Manner::atomic ? "updates"
                                                              : "reads";
    const char *earlier = race.order == Race::read_then_write     ? "read"
                          : race.earlier.manner >= Manner::atomic ? "updated"
                                                                  : "wrote";
    std::string who, how;
    if (is_across_streams(race)) {
        who = rival_at(race.earlier.time)->name;
        how = format("%s %s in another stream (%s)", who.c_str(), earlier, stream_advice);
    } else if (race.earlier.time >= block.began_at) {
        who = thread_title(race.earlier.thread);
        how = format("another thread %s with no barrier in between (is __syncthreads() or an "
                     "atomic missing?)",
                     earlier);
    } else {
        who = "a thread of another block";
        how = format("another thread %s in another block (blocks run in any order; use an atomic "
                     "or a second kernel)",
                     earlier);
    }
    return {
        {format("race: %s %s offset %zu of %s, which %s", thread_title(race.later.thread).c_str(),
                later, race.region->offset_of(race.address), region_title(*race.region).c_str(),
                how.c_str()),
         frames_from(race.later.site)},
        {format("%s %s it here", who.c_str(), earlier), frames_of(race.earlier.site)}};
}

void leave_unsettled(const Race &race) {
    Rounds &all = rounds();
    if (!all.raced)
        all.unsettled[block.kernel->thread] = describe_race(race);
    any_unsettled = all.raced = all.in_this_block = true;
    all.for_good |= race.earlier.time < block.began_at || either_is_atomic(race);
    all.barriers = block.barriers;
}

void remark_on(const Race &race, Gravity gravity) {
    bool doubts = !is_across_streams(race) && is_new_doubt(Doubt::order, race.later.site);
    static Site last_warned;
    bool warns = gravity >= Gravity::warning && last_warned != race.later.site &&
                 may_warn(last_warned = race.later.site);
    if (!doubts && !warns)
        return;
    Unsettled words = describe_race(race);
    if (doubts)
        report_doubt(Doubt::order, words.remark, &words.other);
    if (warns)
        report_warning(words.remark, &words.other);
}

__attribute__((destructor)) void stop_on_unsettled() {
    if (rounds().unsettled.empty())
        return;
    const Unsettled &first = rounds().unsettled.begin()->second;
    stop_on_finding(first.remark, &first.other);
}

} // namespace

void race_judge(const Race &race) {
    bool shared = race.region->space == Space::shared;
    bool matters_anyway = !shared && !is_across_streams(race) && is_store_beside_atomic(race);
    if (digest_at(race.address, race.size) == race.overwritten && !matters_anyway)
        return;
    Gravity gravity = shared ? weigh_shared(race) : weigh_global(race);
    if (gravity == Gravity::finding) {
        Unsettled words = describe_race(race);
        stop_on_finding(words.remark, &words.other);
    }
    if (gravity == Gravity::unsettled)
        leave_unsettled(race);
    if (gravity != Gravity::none)
        remark_on(race, gravity);
}

void race_begin_round() {
    Rounds &all = rounds();
    all.stored.clear();
    settle_running_kernel();
    all.raced = all.for_good = all.in_this_block = false;
}

// A block may have a loop of its own that goes on until nothing changes.
void race_end_block() {
    Rounds &all = rounds();
    if (!all.in_this_block)
        return;
    all.in_this_block = false;
    all.for_good |= block.barriers < all.barriers + barriers_in_a_round;
    if (all.for_good)
        return;
    settle_running_kernel();
    all.raced = false;
}

bool race_is_unsettled() {
    return any_unsettled;
}

} // namespace pargrade_cuda
