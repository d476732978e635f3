#include "judge/facts.h"

#include "base/path.h"
#include "judge/log.h"

#include <string.h>

enum { QUOTED_LINES = 40 };

// For an error inside a template or an installed header: the line of the tree's that led there.
static void quote_origin(Buf *out, Arena *arena, const Diagnostic *error) {
    Bytes origin = {0}, rest = error->before;
    bool installed = bytes_start_with(error->line, "/");
    for (Bytes line; bytes_next_line(&line, &rest);)
        if (bytes_contain(line, "required from here") ||
            (installed && bytes_contain(line, " from ") && !bytes_contain(line, " from /") &&
             !bytes_start_with(line, "/")))
            origin = bytes_trim(line);
    if (origin.size)
        buf_format(out, "%s%s\n", bytes_start_with(origin, "from ") ? "in a header included " : "",
                   log_shown(arena, origin));
}

// A spliced file repeats the answer in a comment for the compiler to quote, which opens on line 1.
static const char *without_splice_mark(Arena *arena, const char *line) {
    static const char number[] = "    1 | ", marked[] = "    1 | /* ";
    return string_starts_with(line, marked)
               ? arena_format(arena, "%s%s", number, line + strlen(marked))
               : line;
}

// From the first error on, so that a page of warnings cannot crowd it out.
static void quote_log(Buf *out, Arena *arena, Bytes log) {
    Diagnostic first;
    Bytes line, rest = log;
    if (log_next_error(&first, &rest)) {
        quote_origin(out, arena, &first);
        log = bytes_slice(log, (size_t)(first.line.data - log.data), log.size);
    }
    for (size_t count = 0; bytes_next_line(&line, &log); count++) {
        if (count == QUOTED_LINES) {
            buf_add_text(out, "(the compiler said more)\n");
            break;
        }
        buf_format(out, "%s\n", without_splice_mark(arena, log_shown(arena, line)));
    }
}

static const char *unsupported_feature(Arena *arena, Bytes log) {
    static const char marker[] = "pargrade-unsupported: ";
    for (Bytes line; bytes_next_line(&line, &log);)
        if (bytes_start_with(line, marker))
            return log_shown(arena, bytes_slice(line, strlen(marker), line.size));
    return NULL;
}

Ruling judge_failed_build(Arena *arena, const Evidence *build, const char *hint, bool emulated) {
    Bytes log = evidence_get(build, "log");
    const char *limit = json_get_text(build->facts, "limit");
    const char *feature = emulated ? unsupported_feature(arena, log) : NULL;
    if (feature)
        return ruling_of(arena, VERDICT_SKIPPED, NEEDS_REAL_GPU, feature);
    SCOPED(buf_dispose) Buf message = {0};
    if (limit)
        buf_format(&message, "the build ran into its %s limit of %s\n",
                   string_equal(limit, "timeout")     ? "time"
                   : string_equal(limit, "processes") ? "process"
                                                      : limit,
                   facts_limit(arena, build->facts));
    if (hint)
        buf_format(&message, "%s\n", hint);
    quote_log(&message, arena, log);
    return ruling_of(arena, VERDICT_COMPILE_ERROR, "%s",
                     message.size ? buf_text(&message) : "the build failed without a word");
}

const char *judge_first_error(Arena *arena, const Evidence *build) {
    Diagnostic first;
    Bytes log = bytes_trim(evidence_get(build, "log")), rest = log, last = bytes_of("");
    if (log_next_error(&first, &rest))
        return log_shown(arena, first.line);
    for (Bytes line; bytes_next_line(&line, &log);)
        last = line;
    return log_shown(arena, last);
}

const char *judge_error_in(Arena *arena, const Evidence *build, const Strings *files) {
    const char *line = judge_first_error(arena, build);
    VEC_EACH (file, files)
        if (log_is_in_file(arena, bytes_of(line), *file))
            return line;
    return NULL;
}

static const char *file_of(Arena *arena, Bytes line, const Strings *files) {
    VEC_EACH (file, files)
        if (log_is_in_file(arena, line, *file))
            return path_name(*file);
    return NULL;
}

const char *judge_missing_definitions(Arena *arena, const Evidence *build, const Strings *files) {
    static const char sign[] = "undefined reference to `";
    SCOPED(buf_dispose) Buf text = {0};
    Strings names = {0};
    Bytes rest = evidence_get(build, "log");
    for (Diagnostic error; log_next_error(&error, &rest);) {
        const char *line = log_shown(arena, error.line), *name = strstr(line, sign);
        const char *linker = strstr(line, "/ld: ");
        const char *file =
            file_of(arena, bytes_of(linker ? linker + strlen("/ld: ") : line), files);
        if (bytes_contain(error.line, "ld returned") ||
            bytes_contain(error.line, "more undefined references"))
            continue;
        if (!name || !file)
            return NULL;
        name += strlen(sign);
        name = arena_copy(arena, name, strcspn(name, "('["));
        if (!strings_contain(&names, name) && names.count < QUOTED_LINES)
            buf_format(&text, "the task's %s uses %s, which your code does not define\n", file,
                       name);
        strings_add(arena, &names, name);
    }
    return text.size ? arena_format(arena,
                                    "%scompare the spelling, and any parameters, with the "
                                    "declaration in the task",
                                    buf_text(&text))
                     : NULL;
}

const char *judge_warning_in(Arena *arena, const Evidence *build, const Strings *files) {
    for (Bytes line, log = evidence_get(build, "log"); bytes_next_line(&line, &log);)
        VEC_EACH (file, files)
            if (bytes_contain(line, ": warning: ") && log_is_in_file(arena, line, *file))
                return log_shown(arena, line);
    return NULL;
}
