// A short cut. Most of CUDA's start-up goes to making eight queues to the card, which the driver
// does for one process at a time. Work that is all in one order can use only one of them.
#include "gpu/observer.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

// Any other library might make streams of its own.
static const char *const plain_libraries[] = {"libcudart.", "libc.",     "libm.",
                                              "libstdc++.", "libgcc_s.", "libpthread.",
                                              "libdl.",     "librt.",    NULL};
// In the name of a function: a second stream, a second thread, or code that cannot be seen here.
static const char *const other_orders[] = {
    "Stream", "Graph",   "_pts",    "_ptds",       "EntryPoint",     "dlopen",          "dlmopen",
    "dlsym",  "dlvsym",  "exec",    "spawn",       "system",         "popen",           "fork",
    "clone",  "syscall", "Library", "thrd_create", "pthread_create", "_M_start_thread", NULL};

static bool holds_any(const char *name, const char *const *parts) {
    while (*parts && !strstr(name, *parts))
        parts++;
    return *parts != NULL;
}

static bool keeps_one_order(const char *name) {
    if (strncmp(name, "lib", strlen("lib")) == 0 && strstr(name, ".so"))
        return holds_any(name, plain_libraries);
    return !holds_any(name, other_orders);
}

static uintptr_t dynamic_entry(const ElfW(Dyn) * entry, int tag) {
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_ptr : 0;
}

// The executable's dynamic string table names its libraries, and all that it takes from them.
static bool program_keeps_one_order(void) {
    const struct link_map *program = _r_debug.r_map;
    uintptr_t table = dynamic_entry(program->l_ld, DT_STRTAB);
    size_t size = dynamic_entry(program->l_ld, DT_STRSZ);
    // Only some loaders have turned the offset into an address.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const char *names = (const char *)(table < program->l_addr ? table + program->l_addr : table);
    bool shares_runtime = false;
    for (size_t at = 0; names && at < size; at += strlen(names + at) + 1) {
        if (!keeps_one_order(names + at))
            return false;
        shares_runtime = shares_runtime || strstr(names + at, "libcudart.");
    }
    return shares_runtime;
}

void queues_limit(void) {
    if (getenv("PARGRADE_SHORTCUTS") && !getenv("PARGRADE_GPU_TIME") && program_keeps_one_order())
        setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
}
