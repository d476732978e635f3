// At the program's end, turns the profiles into advice. A kernel's time is taken as on a GPU that
// is kept full, so that a small input shows the same flaws as a large one.
#include "count_profile.hpp"
#include "count_transfers.hpp"

#include <algorithm>

extern "C" __attribute__((weak)) int PMPI_Finalize();

namespace pargrade_cuda {
namespace counting {
namespace {

constexpr double instruction_cycles = 0.125, contended_cycles = 8, shared_atomic_cycles = 2;
constexpr double cycles_per_second = 1.5e11; // of all multiprocessors
constexpr double launch_seconds = 5e-6, copy_seconds = 1e-5, copied_bytes_per_second = 1e10;

// Nothing is said of less than this share of the kernels' time.
constexpr double least_share = 0.1;
constexpr uint64_t least_copies = 8;

struct Advice {
    Site site;
    double share; // of the time
    std::string text;
};

// The places that have one flaw count together, and the worst are named.
void give(const char *kind, std::vector<Advice> all, double least, size_t most_places = 3) {
    std::stable_sort(all.begin(), all.end(), [](const Advice &left, const Advice &right) {
        return left.share > right.share;
    });
    double sum = 0;
    for (const Advice &advice : all)
        sum += advice.share;
    for (size_t i = 0; sum >= least && i < std::min(all.size(), most_places); i++) {
        if (4 * all[i].share < all[0].share)
            return;
        double share = sum * all[i].share / all[0].share;
        pargrade_count_advise(kind, all[i].text.c_str(),
                              unsigned(std::min(std::max(1000 * share, 1.0), 1000.0)), all[i].site);
    }
}

bool collides_in_warp(Route route, const SiteProfile &site) {
    return site.atomics.traced >= warp_size &&
           site.atomics.alike >= (is_shared(route) ? 16 : 8) * site.requests;
}

// One update for each warp or block is how it should be.
bool is_contended(Route route, const SiteProfile &site) {
    const auto &atomics = site.atomics;
    bool has_few_targets = atomics.lanes >= 16 * site.requests && atomics.traced >= 4096 &&
                           atomics.traced >= 32 * atomics.distinct;
    return collides_in_warp(route, site) || (route == global_atomic && has_few_targets);
}

double cycles_of(Route route, const SiteProfile &site) {
    if (route == shared_atomic)
        return site.atomics.alike * shared_atomic_cycles;
    if (route == global_atomic)
        return is_contended(route, site) ? site.atomics.lanes * contended_cycles
                                         : 2 * site.transactions;
    return site.cycles;
}

double cycles_of(const KernelProfile &kernel) {
    double cycles = kernel.issued * instruction_cycles;
    for (const auto &entry : kernel.sites)
        cycles += cycles_of(entry.first.second, entry.second);
    return cycles * kernel.scale();
}

bool is_strided(const SiteProfile &site) {
    return 2 * site.strided > site.waste.requests;
}

std::string cause_of_waste(const SiteProfile &site) {
    return is_strided(site)
               ? format("neighbouring threads are %zu bytes apart", size_t(site.stride))
               : "each thread walks through a stretch of its own";
}

std::string uncoalesced_text(Route route, const SiteProfile &site) {
    const Waste &waste = site.waste;
    return format("This %s is not coalesced: a warp touches %.0f sectors of 32 bytes where %.0f "
                  "would hold its data, because %s. Give consecutive threads consecutive "
                  "addresses: %s.",
                  route == global_load ? "load" : "store", waste.taken / waste.requests,
                  waste.needed / waste.requests, cause_of_waste(site).c_str(),
                  is_strided(site)
                      ? "swap the indices, change the layout, or go through shared memory"
                      : "let the threads of a warp share a stretch");
}

std::string conflict_text(Route route, const SiteProfile &site) {
    return format("This %s shared memory has %.0f-way bank conflicts, because %s. Give consecutive "
                  "threads consecutive elements, or pad each row by one element.",
                  route == shared_load ? "load from" : "store to",
                  site.waste.taken / site.waste.needed, cause_of_waste(site).c_str());
}

std::string atomic_text(Route route, const SiteProfile &site) {
    if (collides_in_warp(route, site))
        return format("This atomic is contended: %.0f threads of a warp update one address, and "
                      "such updates take turns. Combine the values first, %s.",
                      site.atomics.alike / site.requests,
                      is_shared(route) ? "with warp shuffles, and update once for each warp"
                                       : "with warp shuffles or in shared memory, and update once "
                                         "for each block");
    return format("This atomic is contended: each address in global memory gets %zu updates or "
                  "more, and they take turns. Let each block count in shared memory, and add its "
                  "totals once.",
                  size_t(site.atomics.traced / site.atomics.distinct));
}

// `per_cycle` is the share of the time that one of the kernel's traced cycles stands for.
void advise_on_accesses(const KernelProfile &kernel, double per_cycle) {
    std::vector<Advice> uncoalesced, conflicts, contended;
    for (const auto &entry : kernel.sites) {
        Site place = entry.first.first;
        Route route = entry.first.second;
        const SiteProfile &site = entry.second;
        // A pattern that shows only now and then is the data's, by chance.
        double share = 3 * site.waste.cycles > site.cycles ? site.waste.cycles * per_cycle : 0;
        if (is_contended(route, site))
            contended.push_back(
                {place, 0.9 * cycles_of(route, site) * per_cycle, atomic_text(route, site)});
        else if (share > 0 && is_shared(route))
            conflicts.push_back({place, share, conflict_text(route, site)});
        else if (share > 0)
            uncoalesced.push_back({place, share, uncoalesced_text(route, site)});
    }
    give("uncoalesced", uncoalesced, least_share);
    give("bank_conflict", conflicts, least_share);
    give("contended_atomic", contended, least_share);
}

void advise_on_reuse(const KernelProfile &kernel, double per_cycle) {
    constexpr double least_loads_of_a_value = 6;
    double times = kernel.loaded / std::max(kernel.first_loaded, 1.0);
    std::vector<Advice> loads;
    for (const auto &entry : kernel.sites)
        if (entry.first.second == global_load && times >= least_loads_of_a_value)
            loads.push_back({entry.first.first,
                             (entry.second.cycles - entry.second.waste.cycles) * per_cycle / 2,
                             format("A block of %s loads the same data from global memory about "
                                    "%.0f times. Load it once into shared memory or registers, "
                                    "and compute from there.",
                                    kernel.name, times)});
    give("repeated_loads", loads, least_share, 1);
}

struct PartingRule {
    double least_lost; // of the kernel's instructions
    const char *flaw, *remedy;
};

// In the order of Parting. What the data decides is harder to mend, so it takes more.
const PartingRule parting_rules[] = {
    {0.2, "go different ways here, so the warp runs both sides in turn",
     "Arrange the work so that all 32 threads of a warp take the same side"},
    {0.1, "go different ways here, by their numbers",
     "Renumber the work so that neighbouring threads take the same side, as in whole warps of 32"},
    {0.4, "go round this loop different numbers of times, and all wait for the last",
     "Give neighbouring threads like amounts of work, or let a warp share a long loop"},
};

void advise_on_branches(const KernelProfile &kernel, double per_cycle) {
    for (Parting parting : {Parting::two_ways, Parting::by_index, Parting::by_rounds}) {
        const PartingRule &rule = parting_rules[static_cast<int>(parting)];
        std::vector<Advice> branches;
        double lost = 0;
        for (const auto &entry : kernel.lost_at)
            if (entry.first.second == parting && entry.second > 0) {
                lost += entry.second;
                branches.push_back({kernel.flow.branch_site(entry.first.first),
                                    entry.second * instruction_cycles * per_cycle, ""});
            }
        // Lanes that the launch leaves empty are another flaw.
        double share = lost / std::max(kernel.traced_work / warp_size + lost, 1.0);
        for (Advice &branch : branches)
            branch.text = format("Divergence wastes %.0f%% of the instructions of %s: the threads "
                                 "of a warp %s. %s.",
                                 100 * share, kernel.name, rule.flaw, rule.remedy);
        if (share >= rule.least_lost)
            give("divergence", branches, 0);
    }
}

// Empty lanes cost instructions and no traffic, which is taken as half of the time.
void advise_on_block_size(const KernelProfile &kernel, double kernel_share) {
    std::vector<Advice> launches;
    for (const auto &entry : kernel.launches) {
        const LaunchProfile::Flaw &flaw = entry.second.idle_lanes;
        uint64_t size = flaw.block_size, lanes = (size + warp_size - 1) / warp_size * warp_size;
        if (flaw.amount > 0 && 5 * size <= 4 * lanes)
            launches.push_back(
                {entry.first, kernel_share / 2 * flaw.amount / static_cast<double>(kernel.work),
                 format("A block of %zu thread%s leaves %zu of its %zu lanes empty, since a GPU "
                        "runs warps of 32. Use a multiple of 32, such as 128 or 256.",
                        size_t(size), size == 1 ? "" : "s", size_t(lanes - size), size_t(lanes))});
    }
    give("block_size", launches, least_share / 2);
}

// A narrow launch takes as long as its chain.
void advise_on_grids(double all_chains) {
    std::vector<Advice> launches;
    for (const auto &kernel : kernel_profiles())
        for (const auto &entry : kernel.second.launches) {
            const LaunchProfile::Flaw &flaw = entry.second.narrow;
            if (flaw.amount > 0)
                launches.push_back(
                    {entry.first, 0.9 * flaw.amount / all_chains,
                     format("This launch has only %zu block%s of %zu thread%s, and each thread "
                            "handles %zu values or more. A GPU has about 100 multiprocessors, and "
                            "a block runs on one of them, so let the number of blocks grow with "
                            "the input.",
                            size_t(flaw.blocks), flaw.blocks == 1 ? "" : "s",
                            size_t(flaw.block_size), flaw.block_size == 1 ? "" : "s",
                            size_t(flaw.values_per_thread))});
        }
    give("few_blocks", launches, 4 * least_share);
}

double seconds_of(const Transfers &copies) {
    return static_cast<double>(copies.calls) * copy_seconds +
           static_cast<double>(copies.bytes) / copied_bytes_per_second;
}

// Ranks may need the host in every round, to talk to each other.
std::string copies_text(const Transfers &copies) {
    auto usual = [&](uint64_t count) { return 4 * count >= 3 * copies.calls; };
    size_t calls = copies.calls, size = copies.bytes / copies.calls;
    if (usual(copies.pieces))
        return format("This line makes %zu copies of about %zu bytes, and each costs as much time "
                      "as copying 100 KB. Copy the whole array in one call, outside the loop.",
                      calls, size);
    if (usual(copies.unchanged))
        return format("This line copies %zu bytes to the GPU %zu times, and %zu times they are "
                      "there already. Copy once before the loop, and keep the data on the GPU.",
                      size, calls, size_t(copies.unchanged));
    if (usual(copies.repeated) && !copies.to_device && !&PMPI_Finalize)
        return format(
            "This line copies %zu bytes back from the GPU %zu times. Unless the host "
            "needs all of them in every round, keep the data on the GPU and copy it once, "
            "after the loop.",
            size, calls);
    return "";
}

void advise_on_copies(double kernel_cycles) {
    double seconds =
        kernel_cycles / cycles_per_second + static_cast<double>(launches_so_far()) * launch_seconds;
    for (const auto &entry : all_transfers())
        seconds += seconds_of(entry.second);
    for (const auto &entry : all_transfers()) {
        std::string text = copies_text(entry.second);
        if (entry.second.calls >= least_copies && !text.empty())
            give("copies_in_loop", {{entry.first, seconds_of(entry.second) / seconds, text}},
                 least_share);
    }
}

__attribute__((destructor, cold)) void advise() {
    if (!is_counting())
        return;
    double cycles = 0, chains = 0;
    for (const auto &entry : kernel_profiles()) {
        cycles += cycles_of(entry.second);
        for (const auto &launches : entry.second.launches)
            chains += static_cast<double>(launches.second.chain);
    }
    for (const auto &entry : kernel_profiles()) {
        const KernelProfile &kernel = entry.second;
        if (!kernel.work || cycles_of(kernel) < least_share * cycles)
            continue;
        advise_on_block_size(kernel, cycles_of(kernel) / cycles);
        if (kernel.has_library_code)
            continue;
        advise_on_accesses(kernel, kernel.scale() / cycles);
        advise_on_reuse(kernel, kernel.scale() / cycles);
        advise_on_branches(kernel, kernel.scale() / cycles);
    }
    advise_on_grids(chains);
    advise_on_copies(cycles);
}

} // namespace
} // namespace counting
} // namespace pargrade_cuda
