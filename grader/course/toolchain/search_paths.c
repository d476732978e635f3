#include "toolchain/search_paths.h"

#include "base/fs.h"
#include "base/path.h"

#include <stdlib.h>

Strings search_path_folders(const Machine *machine, const char *variable) {
    const char *value = machine->lends_search_paths ? getenv(variable) : NULL,
               *home = getenv("HOME");
    Strings all = {0}, kept = {0};
    strings_split(machine->arena, &all, value ? value : "", ":");
    VEC_EACH (folder, &all) {
        const char *real = **folder == '/' ? path_resolve(machine->arena, *folder) : NULL;
        if (real && fs_is_folder(real) && !string_equal(real, "/") &&
            !(home && path_is_under(home, real)) && !strings_contain(&kept, *folder))
            strings_add(machine->arena, &kept, *folder);
    }
    return kept;
}

static void append_to_variable(Toolchain *toolchain, Arena *arena, const char *name,
                               const Strings *folders) {
    SCOPED(buf_dispose) Buf value = {0};
    const char *start = arena_format(arena, "%s=", name);
    strings_join(&value, folders, ":");
    bool was_set = false;
    VEC_EACH (setting, &toolchain->environment) {
        if (!string_starts_with(*setting, start))
            continue;
        *setting = arena_format(arena, "%s%s%s", *setting, string_equal(*setting, start) ? "" : ":",
                                buf_text(&value));
        was_set = true;
    }
    if (!was_set)
        *VEC_ADD(arena, &toolchain->environment) =
            arena_format(arena, "%s%s", start, buf_text(&value));
}

void search_paths_lend(Toolchain *toolchain, const Machine *machine) {
    static const char *const variables[] = {"LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH",
                                            "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    Arena *arena = machine->arena;
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        Strings folders = search_path_folders(machine, variables[i]);
        if (folders.count)
            append_to_variable(toolchain, arena, variables[i], &folders);
        VEC_EACH (folder, &folders)
            if (!strings_contain(&toolchain->mounts, *folder))
                strings_add(arena, &toolchain->mounts, *folder);
    }
    strings_add_all(arena, &toolchain->mounts, &machine->mounts);
}
