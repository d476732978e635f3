#include "collect/hints.h"

#include "base/fs.h"
#include "base/hash.h"

#include <unistd.h>

static const char *folder_of(Arena *arena, const Store *store, const char *task) {
    return arena_format(arena, "%s/hints/%s", store->folder, task);
}

bool hints_leave(const Store *store, const char *task, const char *location, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Digest name = digest_of(bytes_of(location));
    return fs_write(path_join(&arena, folder_of(&arena, store, task), name.hex), bytes_of(""), 0600,
                    error);
}

Hints hints_take(Arena *arena, const Store *store, const char *task) {
    SCOPED(error_dispose) Error none_yet = {0};
    const char *folder = folder_of(arena, store, task);
    Strings names = {0};
    Hints hints = {0};
    Digest digest;
    fs_list(&names, arena, folder, &none_yet);
    VEC_EACH (name, &names)
        if (digest_parse(&digest, *name) && unlink(path_join(arena, folder, *name)) == 0)
            *VEC_ADD(arena, &hints.names) = *name;
    return hints;
}

bool hints_name(const Hints *hints, const char *location) {
    Digest name = digest_of(bytes_of(location));
    return strings_contain(&hints->names, name.hex);
}
