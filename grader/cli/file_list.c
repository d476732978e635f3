#include "cli/file_list.h"

#include "base/text.h"
#include "base/units.h"
#include "snapshot/snapshot.h"

bool write_file_list(const Terminal *terminal, const char *heading, const Store *store,
                     const json_t *result, Error *error) {
    static const char *const remarks[] = {[ENTRY_FILE] = "",
                                          [ENTRY_BAD_LINK] = "  (a broken link)",
                                          [ENTRY_SUBMODULE] = "  (a submodule)",
                                          [ENTRY_LFS_POINTER] = "  (a Git LFS pointer)",
                                          [ENTRY_TOO_LARGE] = "  (too large to store)"};
    SCOPED(arena_dispose) Arena arena = {0};
    Digest id;
    Snapshot snapshot = {0};
    if (digest_parse(&id, json_get_text(result, "snapshot")) &&
        !snapshot_open(&snapshot, &arena, store->objects, &id, error))
        return false;
    terminal_write(
        terminal, TONE_HEADING,
        arena_format(&arena, "\n%s%sfiles\n", heading, snapshot.entries.count ? "" : "no "));
    VEC_EACH (entry, &snapshot.entries)
        fprintf(terminal->stream, "  %10s  %s%s\n", format_size(&arena, entry->size),
                text_shown(&arena, entry->path), remarks[entry->kind]);
    return true;
}
