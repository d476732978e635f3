#include "regions.hpp"

#include "allowance.hpp"
#include "devices.hpp"
#include "doubts.hpp"
#include "image.hpp"

#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

namespace pargrade_cuda {

Region **page_table[1 << root_bits];
alignas(page_size) char dynamic_shared[most_shared + 2 * shared_margin + page_size];

namespace {

void assign_pages(const Region &region, Region *owner) {
    uintptr_t start = reinterpret_cast<uintptr_t>(region.start);
    uintptr_t last = (start + region.size + region.margin - 1) >> page_bits;
    for (uintptr_t page = (start - region.margin) >> page_bits; page <= last; page++) {
        Region **&leaf = page_table[page >> leaf_bits & ((1 << root_bits) - 1)];
        if (!leaf && !(leaf = static_cast<Region **>(calloc(1 << leaf_bits, sizeof *leaf))))
            stop_unsupported("more device memory than this machine has");
        leaf[page & ((1 << leaf_bits) - 1)] = owner;
    }
}

std::map<const char *, size_t> &lent() {
    static auto *ranges = new std::map<const char *, size_t>;
    return *ranges;
}

struct PerDevice {
    Region *region;
    std::vector<std::string> values;
};

std::vector<PerDevice> &per_device_variables() {
    static auto *variables = new std::vector<PerDevice>;
    return *variables;
}

Region *new_variable(char *start, size_t size, const char *name, Space space) {
    auto *region = new Region();
    region->start = start;
    region->size = size;
    region->margin = space == Space::shared ? shared_margin : 0;
    region->space = space;
    region->device = -1;
    region->name = name;
    region_add(region);
    if (space == Space::shared && !is_checking()) // else each block's first access does this
        memset(start, fresh_byte(), size);
    return region;
}

} // namespace

Region *region_at(const void *address) {
    Region *region = region_near(address);
    bool beside = region && !region->margin && region->offset_of(address) >= region->size;
    return beside ? nullptr : region;
}

std::vector<Region *> &shared_regions() {
    static auto *regions = new std::vector<Region *>;
    return *regions;
}

std::set<Region *> &all_regions() {
    static auto *regions = new std::set<Region *>;
    return *regions;
}

void region_add(Region *region) {
    all_regions().insert(region);
    if (region->space == Space::shared)
        shared_regions().push_back(region);
    assign_pages(*region, region);
}

void region_remove(Region *region) {
    all_regions().erase(region);
    assign_pages(*region, nullptr);
}

std::string region_title(const Region &region) {
    static const char *const spaces[] = {"global", "constant", "managed", "shared", "pinned"};
    const char *space = spaces[static_cast<int>(region.space)];
    if (region.start == dynamic_shared + shared_margin)
        return format("dynamic shared memory (the launch asked for %zu bytes)", region.size);
    if (region.name)
        return format("%s (%zu bytes of %s memory)", region.name, region.size, space);
    return format("an allocation of %zu bytes in %s memory", region.size, space);
}

std::string region_overrun(const Region &region, const void *address, size_t bytes) {
    auto offset = static_cast<ptrdiff_t>(region.offset_of(address));
    if (offset < 0)
        return format("%td bytes before the start of ", -offset) + region_title(region);
    return format("at offset %td, reaching %zu bytes past the end of ", offset,
                  offset + bytes - region.size) +
           region_title(region);
}

void lend(const void *start, size_t size) {
    auto *first = static_cast<const char *>(start);
    lent().erase(lent().lower_bound(first), lent().lower_bound(first + size));
    lent()[first] = size;
}

bool take_back(const void *start) {
    return lent().erase(static_cast<const char *>(start));
}

bool is_lent(const void *address) {
    auto *byte = static_cast<const char *>(address);
    auto after = lent().upper_bound(byte);
    return after != lent().begin() && byte < std::prev(after)->first + std::prev(after)->second;
}

bool any_is_lent() {
    return !lent().empty();
}

bool add_variable(const volatile void *address, size_t size, const char *name, Space space) {
    char *start = static_cast<char *>(const_cast<void *>(address));
    if (!size || region_at(start))
        return true; // an inline variable, from a second unit
    Region *region = new_variable(start, size, name, space);
    bool each_has_one = space == Space::global || space == Space::constant;
    if (each_has_one && device_count() > 1 &&
        !image_is_constant(reinterpret_cast<uintptr_t>(start)))
        per_device_variables().push_back({region, {}});
    return true;
}

void note_device_addresses(const void *bytes, size_t size) {
    for (size_t at = 0; at + sizeof(void *) <= size; at += sizeof(void *)) {
        const void *address;
        memcpy(&address, static_cast<const char *>(bytes) + at, sizeof address);
        if (Region *region = region_at(address))
            region->twin.address_given = true;
    }
}

void variables_select(int device) {
    static int selected = -1;
    if (device == selected)
        return;
    for (PerDevice &variable : per_device_variables()) {
        const Region &region = *variable.region;
        if (variable.values.empty())
            variable.values.assign(device_count(), std::string(region.start, region.size));
        else
            variable.values[selected].assign(region.start, region.size);
        memcpy(region.start, variable.values[device].data(), region.size);
    }
    selected = device;
}

Region &dynamic_shared_region() {
    static Region *region = new_variable(dynamic_shared + shared_margin, most_shared,
                                         "dynamic shared memory", Space::shared);
    return *region;
}

} // namespace pargrade_cuda
