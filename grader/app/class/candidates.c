#include "app/class/candidates.h"

#include "base/path.h"

bool candidates_list(Strings *out, Arena *arena, const GradedTask *graded, const Grade *grade,
                     Error *error) {
    Snapshot snapshot = {0};
    Digest id;
    *out = (Strings){0};
    if (digest_parse(&id, grade->receipt.snapshot) &&
        !snapshot_open(&snapshot, arena, graded->store->objects, &id, error))
        return false;
    VEC_EACH (entry, &snapshot.entries)
        if (string_equal(path_extension(entry->path),
                         path_extension(graded->task->submit.items[0].name)) ||
            string_ends_with(entry->path, ".ipynb"))
            strings_add(arena, out, entry->path);
    return true;
}
