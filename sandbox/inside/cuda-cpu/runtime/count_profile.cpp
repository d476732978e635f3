#include "count_profile.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace pargrade_cuda {
namespace counting {
namespace {

// A small input has few blocks too, so a grid is narrow only if each thread has many values to
// itself. Fewer will do if the threads plainly sweep over an input of any size.
constexpr uint64_t enough_blocks = 32, many_values = 1024, many_swept_values = 32;

uint64_t launch_count;

// 0 unless the launch is narrow. What several threads read counts once.
uint64_t values_if_narrow(const KernelProfile &kernel) {
    const auto &launch = kernel.launch;
    if (!launch.accesses)
        return 0;
    uint64_t in_regions = launch.region_bytes / (launch.bytes / launch.accesses);
    uint64_t values =
        std::min(launch.accesses / launch.traced_threads, in_regions / kernel.threads);
    bool sweeps = 2 * launch.sweeping > launch.accesses;
    return values >= (sweeps ? many_swept_values : many_values) ? values : 0;
}

// A launch of one warp or less has nobody to fill its lanes with.
double idle_share(const KernelProfile &kernel) {
    unsigned lanes = block.warp_count * warp_size;
    return kernel.threads > warp_size ? 1 - static_cast<double>(block.size) / lanes : 0;
}

void add_flaw(LaunchProfile::Flaw &flaw, double amount, uint64_t blocks, uint64_t values) {
    if (amount > flaw.most)
        flaw = {flaw.amount, amount, blocks, block.size, values};
    flaw.amount += amount;
}

void write_counters(FILE *file, const KernelProfile &kernel) {
    double requests[shared_atomic + 1] = {}, transactions[shared_atomic + 1] = {};
    for (const auto &entry : kernel.sites) {
        requests[entry.first.second] += kernel.scale() * entry.second.requests;
        transactions[entry.first.second] += kernel.scale() * entry.second.transactions;
    }
    fputs(kernel.name, file);
    for (Route route : {global_load, global_store, global_atomic, shared_load, shared_store})
        fprintf(file, ",%.0f,%.0f", requests[route], transactions[route]);
    fputc('\n', file);
}

// For comparing with a profiler.
__attribute__((destructor)) void write_all_counters() {
    const char *path = is_counting() ? getenv("PARGRADE_CUDA_COUNTERS") : nullptr;
    FILE *file = path ? fopen(path, "w") : nullptr;
    if (!file)
        return;
    fputs("kernel,load_requests,load_sectors,store_requests,store_sectors,atomic_requests,"
          "atomic_sectors,shared_loads,load_wavefronts,shared_stores,store_wavefronts\n",
          file);
    for (const auto &entry : kernel_profiles())
        write_counters(file, entry.second);
    fclose(file);
}

} // namespace

KernelProfiles &kernel_profiles() {
    static auto *all = new KernelProfiles;
    return *all;
}

uint64_t launches_so_far() {
    return launch_count;
}

void KernelProfile::launch_uses(const Region &region) {
    auto &known = launch.regions;
    if (region.space == Space::shared || std::count(known.begin(), known.end(), &region))
        return;
    known.push_back(&region);
    launch.region_bytes += region.size;
}

KernelProfile &profile_launch(const Kernel &kernel, const Launch &launch) {
    launch_count++;
    KernelProfile &profile = kernel_profiles()[kernel.thread];
    profile.name = kernel.name;
    profile.launch = {};
    profile.launch.site = launch.site;
    profile.launch.blocks = uint64_t(launch.grid.x) * launch.grid.y * launch.grid.z;
    profile.threads = profile.launch.blocks * launch.block.x * launch.block.y * launch.block.z;
    for (auto &entry : profile.sites)
        entry.second.atomics.targets.clear();
    return profile;
}

void profile_launch_ended(KernelProfile &kernel, const CountLaunch &figures) {
    LaunchProfile &all = kernel.launches[kernel.launch.site];
    kernel.work += figures.work;
    all.chain += figures.chain;
    uint64_t blocks = kernel.launch.blocks;
    if (kernel.launch.traced_threads)
        all.values_per_thread = values_if_narrow(kernel);
    if (all.values_per_thread && blocks < enough_blocks)
        add_flaw(all.narrow, static_cast<double>(figures.chain), blocks, all.values_per_thread);
    add_flaw(all.idle_lanes, idle_share(kernel) * static_cast<double>(figures.work), blocks, 0);
}

} // namespace counting
} // namespace pargrade_cuda
