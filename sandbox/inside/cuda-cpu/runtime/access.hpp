// Checks an access to memory just before the program makes it.
#pragma once

#include "allowance.hpp"
#include "counting.hpp"
#include "doubts.hpp"
#include "races.hpp"
#include "windows.hpp"

namespace pargrade_cuda {

void check_in_kernel(const Access &access);
void check_on_host(Region &region, const Access &access);
// All that is left to do in a build without checks.
void keep_lanes_in_step(const Access &access);
// The host looks at a flag, which is a way to wait.
void host_polls();

[[gnu::always_inline]] inline void check_access(const Access &access) {
    if (!is_checking()) {
        if (access.manner == Manner::is_volatile && in_kernel && !is_local(access.address))
            keep_lanes_in_step(access);
        count_access(access.address, access.size, access.writes, access.manner, access.site);
    } else if (in_kernel) {
        allowance_spend(steps_of_a_full_check);
        if (!is_local(access.address))
            check_in_kernel(access);
    } else if (Region *region = region_near(access.address)) {
        check_on_host(*region, access);
    }
}

template <size_t size, bool writes, Manner manner>
[[gnu::noinline]] void check_slowly(const void *address, Site site) {
    check_access({address, size, size < 8 ? size : 8, writes, manner, site});
}

// Nearly every access of a kernel is a plain one through an open window, and ends here.
template <size_t size, bool writes, Manner manner>
[[gnu::always_inline]] inline void check_sized(const void *address, Site site) {
    constexpr size_t piece = size <= 8 ? size : 4;
    if (__builtin_expect(!in_kernel, false)) {
        if (is_checking() && region_near(address))
            check_slowly<size, writes, manner>(address, site);
        return;
    }
    const Window &window = window_for(address, size);
    if (__builtin_expect(manner != Manner::plain || !window.shows(address, size, writes), false)) {
        if (manner == Manner::plain && !is_checking())
            count_access(address, size, writes, manner, site);
        else if (!is_local(address) || !is_checking() || --allowance_left < 0)
            check_slowly<size, writes, manner>(address, site);
        return;
    }
    if (__builtin_expect(--allowance_left < 0 || (!writes && looks_unset(address, size)), false))
        return check_slowly<size, writes, manner>(address, site);
    Cell *cell = window.cell_at(address);
    for (size_t at = 0; at < size; at += piece, cell++) {
        const void *part = static_cast<const char *>(address) + at;
        if (writes)
            races_note_plain_write(*cell, *window.horizon, part, piece, site);
        else
            races_note_plain_read(*cell, *window.horizon, part, piece, site);
    }
}

// Stops the program, naming where the region was allocated or freed.
[[noreturn]] void stop_on_region(const std::string &text, const Region &region, Site site);
[[noreturn]] void stop_on_own_array(Site site);

} // namespace pargrade_cuda
