#include "source/kept_clone.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

#include <sys/stat.h>

// Each transfer adds a pack and its index. Starting afresh also sheds what was pushed over.
enum { MOST_PACK_FILES = 200 };
static const size_t SMALLEST_KEPT = MIB, LARGEST_KEPT = 256 * MIB;

static const char *place_of(Arena *arena, const Collection *collection) {
    return path_join(arena, collection->request->clones,
                     digest_of(bytes_of(collection->location.shown)).hex);
}

const char *kept_clone_take(Arena *arena, const Collection *collection) {
    const char *taken = path_join(arena, collection->clone, "kept");
    return collection->request->clones && rename(place_of(arena, collection), taken) == 0 ? taken
                                                                                          : NULL;
}

static bool is_worth_keeping(Arena *arena, const char *clone) {
    SCOPED(error_dispose) Error ignored = {0};
    const char *folder = path_join(arena, clone, "objects/pack");
    Strings names = {0};
    size_t size = 0;
    struct stat status;
    fs_list(&names, arena, folder, &ignored);
    VEC_EACH (name, &names)
        size += stat(path_join(arena, folder, *name), &status) == 0 ? (size_t)status.st_size : 0;
    return names.count <= MOST_PACK_FILES && size >= SMALLEST_KEPT && size <= LARGEST_KEPT;
}

void kept_clone_offer(const char *path, const Collection *collection) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const char *clones = collection->request->clones;
    if (!clones || !is_worth_keeping(&arena, path) || !fs_make_folders(clones, 0777, &ignored) ||
        rename(path, place_of(&arena, collection)) != 0)
        fs_remove_tree(path);
}
