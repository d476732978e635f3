#include "judge/log.h"

#include "base/path.h"
#include "base/text.h"

enum { QUOTED_LINE_BYTES = 240 };

// Lines of source are quoted with an indent.
static bool says(Bytes line, const char *words) {
    return line.size && line.data[0] != ' ' && bytes_contain(line, words);
}

// The linker does not call its errors so, and the compiler's "ld returned 1" explains nothing.
static bool is_the_linkers(Bytes line) {
    return says(line, "/ld:") && line.data[line.size - 1] != ':' && !says(line, "NOTE: ");
}

static bool is_error(Bytes line) {
    return !says(line, ": warning: ") &&
           (says(line, "error: ") || says(line, "undefined reference to") ||
            says(line, "multiple definition of") || says(line, "cannot find -l") ||
            says(line, "relocation truncated to fit") || is_the_linkers(line));
}

static Bytes without_tail(Bytes whole, Bytes tail) {
    return bytes_slice(whole, 0, whole.size - tail.size);
}

static Bytes up_to_an_error(Bytes log) {
    Bytes line, rest = log, unread = log;
    while (bytes_next_line(&line, &rest) && !is_error(line))
        unread = rest;
    return without_tail(log, unread);
}

bool log_next_error(Diagnostic *out, Bytes *rest) {
    Bytes since = *rest;
    for (Bytes line, unread = *rest; bytes_next_line(&line, rest); unread = *rest) {
        if (is_error(line)) {
            *out = (Diagnostic){without_tail(since, unread), line, up_to_an_error(*rest)};
            return true;
        }
        if (says(line, ": warning: "))
            since = *rest;
    }
    return false;
}

bool log_is_in_file(Arena *arena, Bytes line, const char *path) {
    return path && (bytes_start_with(line, arena_format(arena, "%s:", path_name(path))) ||
                    bytes_contain(line, arena_format(arena, "/%s:", path_name(path))));
}

const char *log_shown(Arena *arena, Bytes line) {
    Buf shown = {0};
    text_escape(&shown, line, QUOTED_LINE_BYTES);
    return buf_finish(&shown, arena);
}
