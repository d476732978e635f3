// Device, managed and pinned memory.
#include "devices.hpp"
#include "doubts.hpp"
#include "pace.hpp"
#include "streams.hpp"
#include "windows.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <set>
#include <sys/mman.h>

namespace pargrade_cuda {
namespace {

constexpr size_t least_margin = 16 << 10, most_margin = 4 << 20, pitch_unit = 512;
// Filling all of a large allocation would cost the memory that the program leaves unused.
constexpr size_t most_junk = 64 << 20;
// Freed allocations keep their addresses for a while, so that a later use can be named.
constexpr size_t most_remembered = 1024, most_remembered_bytes = 128 << 20;

struct Heap {
    std::set<Region *> live;
    std::deque<Region *> freed;
    size_t freed_bytes = 0;
};

Heap &heap() {
    static auto *state = new Heap;
    return *state;
}

size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

size_t mapped_size(const Region &region) {
    return round_up(region.size, page_size) + 2 * region.margin;
}

// A GPU has the room, and the program may not look at an error.
void map_region(Region &region) {
    region.margin = round_up(std::min(std::max(region.size, least_margin), most_margin), page_size);
    void *mapping = mmap(nullptr, mapped_size(region), PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        stop_unsupported("more device memory than this machine and the run's memory limit allow");
    // With a small allocation, a huge page would be mostly margin.
    madvise(mapping, mapped_size(region),
            region.size < most_margin ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    region.start = static_cast<char *>(mapping) + region.margin;
    PacedBytes paced(region.size);
    memset(region.start, fresh_byte(), std::min(region.size, most_junk));
}

cudaError_t allocate(const Call &call, void **out, size_t size, Space space) {
    cudaError_t error = call.give(out, nullptr);
    if (error || !size)
        return error;
    Region region = {};
    region.size = size;
    region.space = space;
    region.device = current_device();
    region.made = call.site;
    size_t &allocated = device_state(region.device).allocated;
    if (size > device_properties().totalGlobalMem - allocated)
        return call.fail(cudaErrorMemoryAllocation, format("%zu bytes were asked for", size));
    map_region(region);
    allocated += size;
    region_add(*heap().live.insert(new Region(region)).first);
    return call.give(out, region.start);
}

void forget_oldest() {
    Region *region = heap().freed.front();
    heap().freed.pop_front();
    heap().freed_bytes -= mapped_size(*region);
    region_remove(region);
    munmap(region->start - region->margin, mapped_size(*region));
    delete region;
}

void retire(Region *region, Site site) {
    while (heap().freed.size() >= most_remembered || heap().freed_bytes > most_remembered_bytes)
        forget_oldest();
    region->freed = site;
    close_windows();
    shadow_release(*region);
    device_state(region->device).allocated -= region->size;
    madvise(region->start, round_up(region->size, page_size), MADV_DONTNEED);
    heap().live.erase(region);
    heap().freed.push_back(region);
    heap().freed_bytes += mapped_size(*region);
}

cudaError_t release(Call &call, void *memory, bool pinned, cudaStream_t stream) {
    cudaError_t error = wait_for_stream(call, stream);
    host_has_waited();
    if (error || !memory)
        return error;
    Region *region = region_at(memory);
    if (!region || region->name || region->start != memory)
        return call.fail(cudaErrorInvalidValue,
                         "the pointer is not the start of a CUDA allocation");
    if (region->freed)
        return call.fail(cudaErrorInvalidValue, "the memory has been freed already");
    if ((region->space == Space::pinned) != pinned)
        return call.fail(cudaErrorInvalidValue,
                         "pinned memory takes cudaFreeHost, and all other cudaFree");
    retire(region, call.site);
    return cudaSuccess;
}

cudaMemoryType memory_type(const void *memory) {
    const Region *region = region_at(memory);
    if (!region || region->freed)
        return is_lent(memory) ? cudaMemoryTypeHost : cudaMemoryTypeUnregistered;
    if (region->space == Space::managed)
        return cudaMemoryTypeManaged;
    return region->space == Space::pinned ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
}

} // namespace

void free_device_memory(int number, const void *site) {
    for (Region *region : std::set<Region *>(heap().live))
        if (region->device == number)
            retire(region, site);
}

} // namespace pargrade_cuda

using namespace pargrade_cuda;

cudaError_t cudaMalloc(void **out, size_t size) {
    API_CALL;
    return allocate(call, out, size, Space::global);
}

cudaError_t cudaMallocAsync(void **out, size_t size, cudaStream_t) {
    API_CALL;
    return allocate(call, out, size, Space::global);
}

cudaError_t cudaMallocPitch(void **out, size_t *pitch, size_t width, size_t height) {
    API_CALL;
    cudaError_t error = call.give(pitch, round_up(width, pitch_unit));
    return error ? error : allocate(call, out, *pitch * height, Space::global);
}

cudaError_t cudaMallocManaged(void **out, size_t size, unsigned) {
    API_CALL;
    return allocate(call, out, size, Space::managed);
}

cudaError_t cudaMallocHost(void **out, size_t size) {
    API_CALL;
    return allocate(call, out, size, Space::pinned);
}

cudaError_t cudaHostAlloc(void **out, size_t size, unsigned) {
    API_CALL;
    return allocate(call, out, size, Space::pinned);
}

cudaError_t cudaFree(void *memory) {
    API_CALL;
    return release(call, memory, false, nullptr);
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream) {
    API_CALL;
    return release(call, memory, false, stream);
}

cudaError_t cudaFreeHost(void *memory) {
    API_CALL;
    return release(call, memory, true, nullptr);
}

cudaError_t cudaHostRegister(void *memory, size_t size, unsigned) {
    API_CALL;
    if (!memory || !size)
        return call.fail(cudaErrorInvalidValue, "the range is empty");
    if (memory_type(memory) != cudaMemoryTypeUnregistered)
        return call.fail(cudaErrorHostMemoryAlreadyRegistered, "CUDA knows this memory already");
    lend(memory, size);
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *memory) {
    API_CALL;
    return take_back(memory) ? cudaSuccess
                             : call.fail(cudaErrorHostMemoryNotRegistered,
                                         "cudaHostRegister was not given this pointer");
}

cudaError_t cudaHostGetDevicePointer(void **out, void *memory, unsigned) {
    API_CALL;
    if (memory_type(memory) != cudaMemoryTypeHost)
        return call.fail(cudaErrorInvalidValue, "the memory is not pinned");
    return call.give(out, memory);
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    API_CALL;
    size_t size = device_properties().totalGlobalMem;
    if (available)
        *available = size - device_state(current_device()).allocated;
    return total ? call.give(total, size) : cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *out, const void *memory) {
    API_CALL;
    const Region *region = region_at(memory);
    cudaPointerAttributes found = {memory_type(memory), current_device(),
                                   const_cast<void *>(memory), const_cast<void *>(memory)};
    if (found.type == cudaMemoryTypeUnregistered)
        found = {found.type, -2, nullptr, found.hostPointer};
    else if (region && region->device >= 0)
        found.device = region->device;
    if (found.type == cudaMemoryTypeDevice)
        found.hostPointer = nullptr;
    return call.give(out, found);
}
