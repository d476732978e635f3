// Once an access to a page has passed every check, a window on that page lets the next ones go
// straight to their cells. Windows close when the launch ends; those on shared memory, when the
// block does.
#pragma once

#include "shadow.hpp"

namespace pargrade_cuda {

struct Window {
    uintptr_t key; // the page, and the byte within a word
    Cell *cells;
    const Time *horizon;         // all that was done earlier came before the running thread
    uint32_t readable, writable; // so many bytes of the page

    // The key of a misaligned address is no window's.
    bool shows(const void *address, size_t size, bool writes) const {
        auto byte = reinterpret_cast<uintptr_t>(address);
        return (size != 2 || byte % 2 == 0) && key == (byte & (-page_size | (size < 8 ? 3 : 7))) &&
               byte % page_size + size <= (writes ? writable : readable);
    }
    Cell *cell_at(const void *address) const {
        return cells + reinterpret_cast<uintptr_t>(address) % page_size / 4;
    }
};

constexpr size_t window_count = 4096;
extern Window windows[window_count];

inline Window &window_for(const void *address, size_t size) {
    auto byte = reinterpret_cast<uintptr_t>(address);
    return windows[(byte / page_size + (size < 4 ? byte % 4 * (window_count / 4) : 0)) %
                   window_count];
}

void open_window(Region &region, const void *address);
void close_shared_windows();
void close_windows();

} // namespace pargrade_cuda
