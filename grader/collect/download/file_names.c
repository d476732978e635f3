#include "download/file_names.h"

#include "base/path.h"

#include <fnmatch.h>

#define DIGITS "0123456789"

// `at` is where the user's number would start.
static bool read_from_number(FileName *out, Arena *arena, const char *text, const char *at) {
    size_t digits = strspn(at, DIGITS);
    if (!digits || at[digits] != '_')
        return false;
    const char *rest = at + digits + 1;
    size_t upload = strspn(rest, DIGITS);
    bool is_file = upload && rest[upload] == '_' && rest[upload + 1];
    if (!is_file && !string_equal(rest, "text.html") && !string_equal(rest, "link.html"))
        return false;
    char *name = arena_copy(arena, text, (size_t)(at - text) - 1);
    bool late = string_ends_with(name, "_LATE") || string_ends_with(name, "_late");
    name[strlen(name) - (late ? strlen("_LATE") : 0)] = '\0';
    *out = (FileName){name, arena_copy(arena, at, digits), is_file ? rest + upload + 1 : NULL,
                      arena_copy(arena, rest, upload), late};
    return true;
}

size_t canvas_file_name(FileName out[2], Arena *arena, const char *text) {
    for (const char *at = text; (at = strchr(at, '_'));)
        if (read_from_number(&out[0], arena, text, ++at))
            return 1 +
                   (!out[0].late && read_from_number(&out[1], arena, text, strchr(at, '_') + 1));
    return 0;
}

bool canvas_is_anonymous(const char *text) {
    return fnmatch("?(LATE_)anon_?????_*", text, FNM_EXTMATCH) == 0;
}

// After ten uploads of one name, the suffix is a UUID.
const char *canvas_without_suffix(Arena *arena, const char *file) {
    enum { UUID = 36 };
    const char *extension = path_extension(file);
    size_t end = strlen(file) - strlen(extension), start = end;
    while (start && strchr(DIGITS, file[start - 1]))
        start--;
    if (end > UUID && strspn(file + end - UUID, DIGITS "abcdef-") == UUID)
        start = end - UUID;
    if (start == end || start < 2 || file[start - 1] != '-')
        return NULL;
    return arena_format(arena, "%.*s%s", (int)start - 1, file, extension);
}

bool moodle_file_name(FileName *out, Arena *arena, const char *text) {
    static const char MARK[] = "_assignsubmission_";
    const char *mark = strstr(text, MARK);
    if (!mark)
        return false;
    char *name = arena_copy(arena, text, (size_t)(mark - text)), *gap = strrchr(name, '_');
    bool numbered = gap && gap[1] && !gap[1 + strspn(gap + 1, DIGITS)];
    if (numbered)
        *gap = '\0';
    const char *plugin = mark + strlen(MARK), *end = plugin + strcspn(plugin, "_");
    bool is_file = bytes_are((Bytes){plugin, (size_t)(end - plugin)}, "file");
    *out =
        (FileName){name, numbered ? gap + 1 : "", is_file ? end + (*end == '_') : NULL, "", false};
    return true;
}
