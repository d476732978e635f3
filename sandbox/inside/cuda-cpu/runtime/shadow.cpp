#include "shadow.hpp"

#include "allowance.hpp"

#include <set>
#include <sys/mman.h>
#include <vector>

extern "C" const char __executable_start[];

namespace pargrade_cuda {
namespace {

constexpr size_t word_size = 4, sheet_cells = page_size / word_size;
// 384 MiB, for 64 MiB of words. toolchains/cuda.yaml has an allowance for it.
constexpr size_t most_sheets = 16384, sheets_at_once = 256;

struct Stock {
    std::vector<Cell *> returned;
    std::set<Region *> owners;
    Cell *fresh = nullptr;
    size_t made = 0;
    bool ran_out = false;
};

Stock &stock() {
    static auto *state = new Stock;
    return *state;
}

Cell *map_sheets() {
    size_t size = sheets_at_once * sheet_cells * sizeof(Cell);
    void *mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return nullptr;
    madvise(mapping, size, stock().made ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return static_cast<Cell *>(mapping);
}

// Shared memory is small, and gets its sheets however many global memory has taken.
Cell *take_sheet(bool shared) {
    Stock &own = stock();
    if (shared || !own.ran_out)
        allowance_spend(steps_of_a_sheet);
    if (!own.returned.empty()) {
        Cell *sheet = own.returned.back();
        own.returned.pop_back();
        return static_cast<Cell *>(memset(sheet, 0, sheet_cells * sizeof(Cell)));
    }
    if ((!shared && (own.ran_out || own.made >= most_sheets)) ||
        (own.made % sheets_at_once == 0 && !(own.fresh = map_sheets()))) {
        own.ran_out = true;
        return nullptr;
    }
    return own.fresh + own.made++ % sheets_at_once * sheet_cells;
}

size_t sheet_number(const Region &region, const void *address) {
    auto byte = reinterpret_cast<uintptr_t>(address);
    size_t page = byte / page_size - reinterpret_cast<uintptr_t>(region.start) / page_size;
    return page * word_size + byte % word_size;
}

size_t cell_number(const void *address) {
    return reinterpret_cast<uintptr_t>(address) % page_size / word_size;
}

} // namespace

Site Trace::site() const {
    auto start = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(__executable_start));
    return __executable_start + (((who >> thread_bits) - start) & (~0U >> thread_bits));
}

Cell *shadow_cell(Region &region, const void *address) {
    size_t number = sheet_number(region, address);
    if (region.sheets.empty())
        stock().owners.insert(&region);
    if (number >= region.sheets.size())
        region.sheets.resize(number + 1);
    Cell *&sheet = region.sheets[number];
    if (!sheet)
        sheet = take_sheet(region.space == Space::shared);
    return sheet ? sheet + cell_number(address) : nullptr;
}

const Cell *shadow_find(const Region &region, const void *address) {
    size_t number = sheet_number(region, address);
    const Cell *sheet = number < region.sheets.size() ? region.sheets[number] : nullptr;
    return sheet ? sheet + cell_number(address) : nullptr;
}

void shadow_release(Region &region) {
    for (Cell *sheet : region.sheets)
        if (sheet)
            stock().returned.push_back(sheet);
    region.sheets = {};
    stock().owners.erase(&region);
}

bool shadow_ran_out() {
    return stock().ran_out;
}

void shadow_release_all() {
    while (!stock().owners.empty())
        shadow_release(**stock().owners.begin());
    stock().ran_out = false;
}

} // namespace pargrade_cuda
