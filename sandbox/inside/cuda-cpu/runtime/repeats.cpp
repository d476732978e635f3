#include "repeats.hpp"

#include "allowance.hpp"
#include "block.hpp"
#include "counting.hpp"
#include "pace.hpp"
#include "regions.hpp"

#include <chrono>
#include <cstring>
#include <map>

namespace pargrade_cuda {
namespace {

// The kept bytes use the room that the race detector does not need in such a build.
constexpr size_t chunk_size = 64 << 10, most_kept_bytes = 256 << 20, most_launches = 4096;
// A launch has to be so slow, for each byte of memory, that looking at the memory pays.
constexpr double least_nanoseconds_for_a_byte = 0.5, least_nanoseconds = 1e5;

struct Chunk {
    char *start;
    size_t size, digest;
    bool is_for_host;
};

struct Outcome {
    double nanoseconds; // that the launch took when it was last run
    bool is_known;
    size_t state; // the digest of the memory that it found
    std::vector<std::pair<char *, std::string>> changes;
    unsigned misses, pause; // each miss doubles the number of launches until the next look
};

struct Outcomes {
    std::map<std::string, Outcome> by_launch;
    size_t kept_bytes;
    bool forbidden;
};

Outcomes &outcomes() {
    static auto *state = new Outcomes();
    return *state;
}

std::string key_of(const Kernel &kernel, const Launch &launch) {
    const size_t shape[] = {reinterpret_cast<size_t>(kernel.thread),
                            launch.grid.x,
                            launch.grid.y,
                            launch.grid.z,
                            launch.block.x,
                            launch.block.y,
                            launch.block.z,
                            launch.shared,
                            static_cast<size_t>(block.device)};
    return std::string(reinterpret_cast<const char *>(shape), sizeof shape)
        .append(static_cast<const char *>(kernel.arguments), kernel.arguments_size);
}

bool is_worth_a_look(Outcome &outcome) {
    if (outcome.nanoseconds < least_nanoseconds || (outcome.pause && outcome.pause--))
        return false;
    double bytes = 0;
    for (const Region *region : all_regions())
        bytes += region->lasts() ? static_cast<double>(region->size) : 0;
    return !any_is_lent() && outcome.nanoseconds > bytes * least_nanoseconds_for_a_byte;
}

std::vector<Chunk> all_chunks(size_t *state) {
    std::vector<Chunk> chunks;
    for (const Region *region : all_regions())
        for (size_t at = 0; region->lasts() && at < region->size; at += chunk_size) {
            char *start = region->start + at;
            size_t size = std::min(chunk_size, region->size - at);
            chunks.push_back({start, size, digest_of(start, size), region->is_for_host()});
            const size_t both[] = {reinterpret_cast<size_t>(start), chunks.back().digest};
            *state = digest_of(both, sizeof both, *state);
        }
    return chunks;
}

void forget_changes(Outcome &outcome) {
    for (const auto &change : outcome.changes)
        outcomes().kept_bytes -= change.second.size();
    outcome.changes.clear();
}

// Where the host can write, a change may be that of another of its threads.
bool keep_changes(Outcome &outcome, const std::vector<Chunk> &before) {
    for (const Chunk &chunk : before) {
        if (digest_of(chunk.start, chunk.size) == chunk.digest)
            continue;
        if (chunk.is_for_host || outcomes().kept_bytes + chunk.size > most_kept_bytes)
            return false;
        outcome.changes.emplace_back(chunk.start, std::string(chunk.start, chunk.size));
        outcomes().kept_bytes += chunk.size;
    }
    return true;
}

void run_timed(Outcome &outcome, const Kernel &kernel, const Launch &launch) {
    auto began = std::chrono::steady_clock::now();
    run_grid(kernel, launch.grid, launch.block);
    outcome.nanoseconds =
        std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - began).count();
}

void look_and_run(Outcome &outcome, const Kernel &kernel, const Launch &launch) {
    size_t state = 0;
    std::vector<Chunk> before = all_chunks(&state);
    if (outcome.is_known && outcome.state == state) {
        for (const auto &change : outcome.changes)
            memcpy(change.first, change.second.data(), change.second.size());
        outcome.misses = 0;
        return pace_block_ended();
    }
    forget_changes(outcome);
    outcomes().forbidden = false;
    run_timed(outcome, kernel, launch);
    outcome.state = state;
    outcome.is_known = !outcomes().forbidden && !any_is_lent() && keep_changes(outcome, before);
    outcome.pause = (1U << std::min(outcome.misses++, 20U)) / 4;
}

} // namespace

void run_or_repeat(const Kernel &kernel, const Launch &launch) {
    Outcomes &all = outcomes();
    if (is_checking() || is_counting() || in_library_work())
        return run_grid(kernel, launch.grid, launch.block);
    if (all.by_launch.size() == most_launches)
        all = {};
    Outcome &outcome = all.by_launch[key_of(kernel, launch)];
    if (is_worth_a_look(outcome))
        look_and_run(outcome, kernel, launch);
    else
        run_timed(outcome, kernel, launch);
}

void repeats_forbid() {
    if (in_kernel)
        outcomes().forbidden = true;
}

} // namespace pargrade_cuda
