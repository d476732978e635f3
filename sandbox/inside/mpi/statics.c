// Finds the sizes of the executable's own variables in its symbol table.
#include "mpi/checks.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <unistd.h>

static struct {
    uintptr_t bias, start, end;
    ElfW(Sym) * symbols;
    size_t count;
    bool is_read;
} executable;

// The loader lists the executable first.
static int note_data(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size, (void)context;
    executable.bias = object->dlpi_addr;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        if (part->p_type != PT_LOAD)
            continue;
        uintptr_t start = object->dlpi_addr + part->p_vaddr;
        executable.start = executable.end ? executable.start : start;
        executable.end = start + part->p_memsz;
    }
    return 1;
}

static bool read_at(void *out, int fd, size_t size, size_t offset) {
    return pread(fd, out, size, (off_t)offset) == (ssize_t)size;
}

static void read_symbols(int fd) {
    ElfW(Ehdr) header;
    ElfW(Shdr) section = {0};
    if (!read_at(&header, fd, sizeof header, 0))
        return;
    for (size_t i = 0; i < header.e_shnum && section.sh_type != SHT_SYMTAB; i++)
        if (!read_at(&section, fd, sizeof section, header.e_shoff + i * sizeof section))
            return;
    executable.symbols = section.sh_type == SHT_SYMTAB ? malloc(section.sh_size) : NULL;
    if (executable.symbols && read_at(executable.symbols, fd, section.sh_size, section.sh_offset))
        executable.count = section.sh_size / sizeof *executable.symbols;
}

uint64_t static_room(uintptr_t address) {
    if (!this_thread.is_main)
        return ROOM_UNKNOWN;
    if (!executable.end)
        dl_iterate_phdr(note_data, NULL);
    if (address < executable.start || address >= executable.end || !settings_watch_memory())
        return ROOM_UNKNOWN;
    int fd = executable.is_read ? -1 : open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    executable.is_read = true;
    if (fd >= 0) {
        read_symbols(fd);
        close(fd);
    }
    uint64_t room = 0, place = address - executable.bias;
    for (size_t i = 0; executable.symbols && i < executable.count; i++) {
        const ElfW(Sym) *symbol = &executable.symbols[i];
        if (ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT &&
            place - symbol->st_value < symbol->st_size &&
            symbol->st_value + symbol->st_size - place > room)
            room = symbol->st_value + symbol->st_size - place;
    }
    return room ? room : ROOM_UNKNOWN;
}
