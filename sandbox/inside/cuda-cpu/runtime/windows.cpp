#include "windows.hpp"

#include "races.hpp"
#include "stream_races.hpp"

#include <algorithm>
#include <utility>

namespace pargrade_cuda {

Window windows[window_count];

namespace {

// A window that is taken over for another page stays on its lists.
struct OpenWindows {
    Window *list[window_count];
    bool listed[window_count];
    size_t count;
} open_windows[2]; // on global and on shared memory

// For memory that has no sheets. Nothing is ever found in these cells.
Cell spare_cells[page_size / 4];
const Time end_of_time = UINT32_MAX;

void close_each(OpenWindows &open) {
    while (open.count) {
        Window *window = open.list[--open.count];
        open.listed[window - windows] = false;
        *window = {};
    }
}

} // namespace

void open_window(Region &region, const void *address) {
    auto byte = reinterpret_cast<uintptr_t>(address);
    const char *page = static_cast<const char *>(address) - byte % page_size;
    if (page < region.start)
        return;
    bool shared = region.space == Space::shared;
    auto size = static_cast<uint32_t>(std::min(page_size, region.size - region.offset_of(page)));
    Cell *cells = shadow_cell(region, page + byte % 4);
    // The first write to a variable has to be seen.
    bool is_read_only = region.has_twin() && !region.twin.device_wrote;
    Window &window = window_for(address, 1);
    window = {
        byte & (-page_size | 3), cells ? cells : spare_cells,
        cells ? &races_horizon(shared) : &end_of_time,
        shared || !meets_copy(page, size, false) ? size : 0,
        shared || !(is_read_only || region.space == Space::constant || meets_copy(page, size, true))
            ? size
            : 0};
    OpenWindows &open = open_windows[shared];
    if (!std::exchange(open.listed[&window - windows], true))
        open.list[open.count++] = &window;
}

void close_shared_windows() {
    close_each(open_windows[true]);
}

void close_windows() {
    close_each(open_windows[false]);
    close_shared_windows();
}

} // namespace pargrade_cuda
