#include "toolchain/locate.h"

#include "base/process.h"
#include "base/text.h"

#include <string.h>

enum { LOCATE_TIMEOUT = 120 };

static void read_line(Located *out, Arena *arena, const char *line) {
    const struct {
        const char *start;
        Strings *list;
    } kinds[] = {{"program /", &out->program},      {"mount /", &out->mount},
                 {"class_path ", &out->class_path}, {"variable ", &out->variable},
                 {"version ", &out->version},       {"missing ", &out->missing}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (string_starts_with(line, kinds[i].start)) {
            strings_add(arena, kinds[i].list, strchr(line, ' ') + 1);
            return;
        }
    }
    *VEC_ADD(arena, &out->missing) = arena_format(
        arena, "the toolchain's \"locate\" printed \"%s\", which is none of the lines that it may",
        text_shown(arena, line));
}

Located locate(Arena *arena, const Strings *command) {
    Located located = {0};
    SCOPED(buf_dispose) Buf said = {0};
    SCOPED(error_dispose) Error error = {0};
    if (command->count && !process_capture(&said, command->items, NULL, LOCATE_TIMEOUT, &error))
        *VEC_ADD(arena, &located.missing) =
            arena_format(arena, "the toolchain's \"locate\" failed: %s", error_text(&error));
    for (Bytes line, rest = buf_bytes(&said); bytes_next_line(&line, &rest);)
        if (line.size)
            read_line(&located, arena, arena_copy(arena, line.data, line.size));
    return located;
}
