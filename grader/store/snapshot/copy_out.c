#include "snapshot/copy_out.h"

#include "base/closing.h"
#include "base/fs.h"
#include "base/path.h"

// A student's .git/config would run commands for whoever looks at the folder with git.
static bool is_gits_own(Arena *arena, const char *path) {
    return strcasestr(arena_format(arena, "/%s/", path), "/.git/") != NULL;
}

bool snapshot_copy_out(const Snapshot *snapshot, const char *folder, Error *error) {
    if (!make_closed_folder(folder, error))
        return false;
    VEC_EACH (entry, &snapshot->entries) {
        SCOPED(arena_dispose) Arena arena = {0};
        SCOPED(buf_dispose) Buf content = {0};
        if (entry->kind != ENTRY_FILE || is_gits_own(&arena, entry->path))
            continue;
        if (!snapshot_read(&content, snapshot, entry, error) ||
            !fs_write(path_join(&arena, folder, entry->path), buf_bytes(&content), 0666, error))
            return false;
    }
    return true;
}
