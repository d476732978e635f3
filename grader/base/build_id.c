#include "base/build_id.h"

#include <link.h>

static size_t aligned(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static void add_notes(Hasher *hasher, const char *notes, const ElfW(Phdr) * segment) {
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
        size_t content = aligned(at + sizeof *note + note->n_namesz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID)
            hasher_add(hasher, (Bytes){notes + content, note->n_descsz});
        at = aligned(content + note->n_descsz, alignment);
    }
}

static int add_object(struct dl_phdr_info *object, size_t size, void *hasher) {
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE) // NOLINTNEXTLINE(performance-no-int-to-ptr)
            add_notes(hasher, (const char *)(object->dlpi_addr + segment->p_vaddr), segment);
    }
    return 0;
}

// The program comes first.
static int add_first_object(struct dl_phdr_info *object, size_t size, void *hasher) {
    return !add_object(object, size, hasher);
}

Digest build_id_of_program(void) {
    Hasher hasher = hasher_start();
    dl_iterate_phdr(add_first_object, &hasher);
    return hasher_finish(&hasher);
}

Digest build_id_with_libraries(void) {
    Hasher hasher = hasher_start();
    dl_iterate_phdr(add_object, &hasher);
    return hasher_finish(&hasher);
}
