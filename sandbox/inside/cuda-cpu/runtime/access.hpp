// Checks an access to memory just before the program makes it.
#pragma once

#include "races.hpp"

namespace pargrade_cuda {

struct Access {
    const void *address;
    size_t size;
    size_t alignment; // what the compiler relies on
    bool writes;
    Manner manner;
    Site site;
};

void check_in_kernel(const Access &access);
void check_on_host(const Region &region, const Access &access);

[[gnu::always_inline]] inline void check_access(const Access &access) {
    if (in_kernel) {
        if (!is_local(access.address))
            check_in_kernel(access);
    } else if (const Region *region = region_near(access.address)) {
        check_on_host(*region, access);
    }
}

// Stops the program, naming where the region was allocated or freed.
[[noreturn]] void stop_on_region(const std::string &text, const Region &region, Site site);

} // namespace pargrade_cuda
