#include "count/program.h"

#include "count/detours.h"
#include "count/system.h"

#include "common/frames.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

Program program;

// The loader lists the executable first.
static int note_bias(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size, (void)context;
    program.bias = object->dlpi_addr;
    return 1;
}

static const void *map_table(size_t *count, size_t size, const char *folder, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat status;
    *count = fstat(file, &status) == 0 ? (size_t)status.st_size / size : 0;
    void *table = mmap(NULL, *count * size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return table == MAP_FAILED ? NULL : table;
}

bool program_load(const char *folder) {
    dl_iterate_phdr(note_bias, NULL);
    size_t count;
    const CodeSite *sites = map_table(&count, sizeof *sites, folder, SITES_FILE);
    program.stores = map_table(&program.store_count, sizeof(CodeStore), folder, STORES_FILE);
    if (!sites)
        return false;
    size_t length = (sites[count - 1].address - sites[0].address) / 2 + 1;
    program.start = program.bias + sites[0].address;
    program.plain_work = system_memory(length * sizeof *program.plain_work);
    program.sites = system_memory(length * sizeof *program.sites);
    for (const CodeSite *site = sites; site < sites + count; site++) {
        size_t index = (site->address - sites[0].address) / 2;
        program.sites[index] = site;
        if (site->students_work == site->work && !site->flags)
            program.plain_work[index] = site->work;
    }
    program.length = length;
    detours_make(sites, count);
    return true;
}

const void *program_address_of(uint32_t place) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return place ? (const void *)(program.bias + place + 1) : NULL;
}

uint32_t program_place_of(const void *return_address) {
    const CodeSite *site = program_site(return_address);
    if (site && site->place)
        return site->place;
    return frames_in_executable(return_address)
               ? (uint32_t)((uintptr_t)return_address - program.bias - 1)
               : 0;
}
