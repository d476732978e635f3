#include "access.hpp"

#include "image.hpp"
#include "stream_races.hpp"
#include "streams.hpp"

#include <algorithm>
#include <cstring>

namespace pargrade_cuda {
namespace {

// Of a longer access, such as a memcpy, only the start is checked for races.
constexpr size_t most_compared = 256;

std::string who() {
    return in_kernel ? thread_title(block.number) + " in " + block.kernel->name : "the host";
}

std::string deed(const Access &access) {
    return format("%s %s %zu byte%s", who().c_str(), access.writes ? "writes" : "reads",
                  access.size, access.size == 1 ? "" : "s");
}

[[noreturn]] void stop_on_access(const char *fault, const Access &access, const Region &region,
                                 const std::string &where) {
    stop_on_region(format("%s: %s %s", fault, deed(access).c_str(), where.c_str()), region,
                   access.site);
}

void check_bounds(const Region &region, const Access &access) {
    if (region.freed)
        stop_on_access("use after free", access, region, "of " + region_title(region));
    if (!region.holds(access.address, access.size))
        stop_on_access("out of bounds", access, region,
                       region_overrun(region, access.address, access.size));
}

// Variables have no margins, only the small gaps that the rewriter leaves after them.
const Region *variable_beside(const void *address) {
    constexpr size_t gap = 64;
    auto *byte = static_cast<const char *>(address);
    for (const Region *near : {region_near(byte), region_near(byte - gap), region_near(byte + gap)})
        if (near && near->offset_of(byte) + gap < near->size + 2 * gap)
            return near;
    return nullptr;
}

// Reached through a reference, as by std::min(threadIdx.x, n).
bool is_built_in(uintptr_t address) {
    for (const uint3 *variable : {&threadIdx, &blockIdx, &blockDim, &gridDim})
        if (address - reinterpret_cast<uintptr_t>(variable) < sizeof *variable)
            return true;
    return false;
}

// A constant that the kernel names itself is copied to the GPU; one that it is handed is not.
bool is_argument(const void *address) {
    auto *words = static_cast<const void *const *>(block.kernel->arguments);
    auto *end = words + block.kernel->arguments_size / sizeof *words;
    return std::find(words, end, address) != end;
}

__attribute__((noinline)) void check_stranger(const Access &access) {
    auto number = reinterpret_cast<uintptr_t>(access.address);
    bool readable =
        is_built_in(number) || (image_is_constant(number) && !is_argument(access.address));
    if ((readable && !access.writes) || is_lent(access.address))
        return;
    if (const Region *variable = variable_beside(access.address))
        check_bounds(*variable, access);
    const char *fault = number < 1 << 20 ? "null pointer in a kernel" : "host pointer in a kernel";
    stop_on_finding({format("%s: %s at an address that is not device memory (not from cudaMalloc, "
                            "or far out of bounds)",
                            fault, deed(access).c_str()),
                     frames_from(access.site)});
}

// Each block finds junk in its shared memory, as it may on a GPU.
void begin_shared_use(Region &region, const Access &access) {
    region.used_in = block.began_at;
    region.peeked = false;
    memset(region.start, fresh_byte(), region.size);
    if (&region != &dynamic_shared_region() &&
        (block.shared_used += region.size) > block.shared_room)
        stop_on_finding({format("a GPU refuses %s: it uses more than 48 KiB of shared memory",
                                block.kernel->name),
                         frames_from(access.site)});
}

bool is_argument_into(const Region &region) {
    auto *words = static_cast<const void *const *>(block.kernel->arguments);
    return std::any_of(words, words + block.kernel->arguments_size / sizeof *words,
                       [&](const void *word) { return region.holds(word, 1); });
}

void check_twin_in_kernel(Region &region, const Access &access) {
    if (region.twin.host_wrote) {
        Remark other = {deed(access) + " of it here", frames_from(access.site)};
        stop_on_finding({format("device variable on the host: the host writes %s directly, which "
                                "kernels do not see; use cudaMemcpyToSymbol",
                                region_title(region).c_str()),
                         frames_of(region.twin.host_wrote)},
                        &other);
    }
    if (!region.twin.address_given && is_argument_into(region))
        stop_on_access("host pointer in a kernel", access, region,
                       format("of %s through an address that the host took; name the variable in "
                              "the kernel, or pass what cudaGetSymbolAddress gives",
                              region_title(region).c_str()));
    region.twin.device_wrote |= access.writes;
}

// The host's copy has the initial value, so until the device's changes, reading it does no harm.
void check_twin_on_host(Region &region, const Access &access) {
    if (!access.writes && region.twin.device_wrote)
        stop_on_access("device variable on the host", access, region,
                       format("of %s directly, and would not see what the device has in it; use "
                              "cudaMemcpyFromSymbol",
                              region_title(region).c_str()));
    if (access.writes)
        region.twin.host_wrote = access.site;
    if (may_warn(access.site))
        report_warning({format("%s of %s directly; on a GPU that is a copy which kernels do "
                               "not see. Use cudaMemcpyToSymbol and cudaMemcpyFromSymbol",
                               deed(access).c_str(), region_title(region).c_str()),
                        frames_from(access.site)});
}

void check_is_set(const Region &region, const Access &access) {
    const void *unset = access.size > 8 ? find_unset(access.address, access.size)
                        : looks_unset(access.address, access.size) ? access.address
                                                                   : nullptr;
    if (unset && is_new_doubt(Doubt::unset, access.site))
        report_doubt(Doubt::unset, {format("%s %s offset %zu of %s", who().c_str(),
                                           access.writes ? "updates" : "reads",
                                           region.offset_of(unset), region_title(region).c_str()),
                                    frames_from(access.site)});
}

// False when there is nothing more to check.
__attribute__((noinline)) bool check_unusual(Region *region, const Access &access) {
    if (!region || !region_at(access.address)) {
        check_stranger(access);
        return false;
    }
    check_bounds(*region, access);
    if (reinterpret_cast<uintptr_t>(access.address) % access.alignment)
        stop_on_access("misaligned address", access, *region,
                       format("at offset %zu of ", region->offset_of(access.address)) +
                           region_title(*region));
    if (region->space == Space::constant && access.writes)
        stop_on_access("write to constant memory", access, *region, "of " + region_title(*region));
    bool foreign =
        region->space == Space::global && region->device >= 0 && region->device != block.device;
    if (foreign && !(device_state(block.device).peers >> region->device & 1))
        stop_on_access("memory of another device", access, *region,
                       format("of device %d while it runs on device %d, without peer access",
                              region->device, block.device));
    if (region->space == Space::shared && region->used_in != block.began_at)
        begin_shared_use(*region, access);
    if (region->has_twin())
        check_twin_in_kernel(*region, access);
    return true;
}

inline bool is_usual(const Region *region, const Access &access) {
    if (!region || !region->holds(access.address, access.size) ||
        reinterpret_cast<uintptr_t>(access.address) & (access.alignment - 1))
        return false;
    if (region->space == Space::shared)
        return region->used_in == block.began_at;
    return !region->freed && !region->name && region->device == block.device;
}

} // namespace

__attribute__((noinline)) void keep_lanes_in_step(const Access &access) {
    if (!access.writes)
        thread_poll(access.address, value_at(access.address, std::min<size_t>(access.size, 8)));
    warp_step(access.site);
    if (access.writes)
        races_release(Handover::flag);
    else
        races_acquire();
}

void stop_on_region(const std::string &text, const Region &region, Site site) {
    Remark other = {region.freed ? "it was freed here" : "it was allocated here",
                    {{region.freed ? region.freed : region.made}, 1}};
    stop_on_finding({text, frames_from(site)}, region.made ? &other : nullptr);
}

void stop_on_own_array(Site site) {
    stop_on_finding({format("out of bounds: %s goes past the end of one of its own arrays or "
                            "variables, or before its start",
                            who().c_str()),
                     frames_from(site)});
}

void check_in_kernel(const Access &access) {
    Region *region = region_near(access.address);
    if (!is_usual(region, access) && !check_unusual(region, access))
        return;
    if (access.manner == Manner::is_volatile)
        keep_lanes_in_step(access);
    else if (access.manner == Manner::plain && region->space != Space::shared)
        block.idle_polls = 0;
    if (!access.writes || access.manner >= Manner::atomic)
        check_is_set(*region, access);
    auto *start = static_cast<const char *>(access.address);
    size_t piece = access.size <= 8 ? access.size : 4;
    for (size_t at = 0; at + piece <= std::min(access.size, most_compared); at += piece)
        races_note(*region, {start + at, piece, 1, access.writes, access.manner, access.site});
    if (access.manner == Manner::plain)
        open_window(*region, access.address);
}

void host_polls() {
    std::lock_guard<std::mutex> hold(runtime_lock());
    host_has_waited();
}

void check_on_host(Region &region, const Access &access) {
    if (!region_at(access.address))
        return;
    if (region.name && !region.is_for_host())
        return check_twin_on_host(region, access);
    if (!region.is_for_host())
        stop_on_access("device pointer on the host", access, region,
                       "of " + region_title(region) + "; use cudaMemcpy");
    check_bounds(region, access);
    if (!access.writes)
        check_is_set(region, access);
    if (access.manner == Manner::is_volatile)
        return host_polls();
    if (!has_unawaited_work)
        return;
    std::lock_guard<std::mutex> hold(runtime_lock());
    Remark other;
    if (host_is_early(&other, region, access))
        stop_on_finding({format("missing synchronization: %s of %s without having waited for the "
                                "device (cudaDeviceSynchronize, or cudaStreamSynchronize on the "
                                "stream that uses it)",
                                deed(access).c_str(), region_title(region).c_str()),
                         frames_from(access.site)},
                        &other);
}

} // namespace pargrade_cuda
