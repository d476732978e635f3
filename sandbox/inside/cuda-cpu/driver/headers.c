// Every header of the toolkit can be included. Those that include/ lacks are written for each call.
#include "build.h"
#include "unsupported.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

#include <string.h>

static const char *stand_ins(Build *build) {
    return path_join(build->arena, build->scratch, "include");
}

bool headers_write(Build *build, Error *error) {
    Arena *arena = build->arena;
    SCOPED(buf_dispose) Buf list = {0};
    if (!fs_read(&list, path_join(arena, build->sources, "other-headers.txt"), MIB, error))
        return false;
    const char *made = "";
    for (Bytes line, rest = buf_bytes(&list); bytes_next_line(&line, &rest);) {
        const char *name = arena_copy(arena, line.data, line.size);
        const char *path = path_join(arena, stand_ins(build), name);
        const char *folder = arena_copy(arena, path, (size_t)(strrchr(path, '/') - path));
        if ((!string_equal(folder, made) && !fs_make_folders(made = folder, 0700, error)) ||
            !fs_write(path, bytes_of(unsupported_header_text(name)), 0600, error))
            return false;
    }
    return true;
}

void headers_add_flags(Strings *command, Build *build) {
    strings_add_each(build->arena, command, "-I",
                     path_join(build->arena, build->sources, "include"), "-isystem",
                     stand_ins(build), (char *)NULL);
}

const char *headers_lacking_feature(Build *build, const Tokens *tokens) {
    const char *folder = arena_format(build->arena, "%s/", stand_ins(build)), *feature = NULL;
    VEC_EACH (path, &tokens->system_included)
        if (!feature && string_starts_with(*path, folder))
            feature = unsupported_header(*path + strlen(folder));
    return feature;
}
