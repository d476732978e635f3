#include "judge/facts.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { QUOTED_LINES = 40, QUOTED_LINE_BYTES = 240 };

static bool is_error(Bytes line) {
    return line.size && line.data[0] != ' ' &&
           (bytes_contain(line, "error: ") || bytes_contain(line, "undefined reference to") ||
            bytes_contain(line, "multiple definition of") || bytes_contain(line, "cannot find -l"));
}

static bool find_first_error(Bytes *out, Bytes log) {
    while (bytes_next_line(out, &log))
        if (is_error(*out))
            return true;
    return false;
}

static const char *shown_line(Arena *arena, Bytes line) {
    Buf shown = {0};
    text_escape(&shown, line, QUOTED_LINE_BYTES);
    return buf_finish(&shown, arena);
}

// From the first error on, so that a page of warnings cannot crowd it out.
static void quote_log(Buf *out, Arena *arena, Bytes log) {
    Bytes line;
    if (find_first_error(&line, log))
        log = bytes_slice(log, (size_t)(line.data - log.data), log.size);
    for (size_t count = 0; bytes_next_line(&line, &log); count++) {
        if (count == QUOTED_LINES) {
            buf_add_text(out, "(the compiler said more)\n");
            break;
        }
        buf_format(out, "%s\n", shown_line(arena, line));
    }
}

static const char *unsupported_feature(Arena *arena, Bytes log) {
    static const char marker[] = "pargrade-unsupported: ";
    for (Bytes line; bytes_next_line(&line, &log);)
        if (bytes_start_with(line, marker))
            return shown_line(arena, bytes_slice(line, strlen(marker), line.size));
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

static bool is_in_file(Arena *arena, Bytes line, const char *path) {
    return path && (bytes_start_with(line, arena_format(arena, "%s:", path_name(path))) ||
                    bytes_contain(line, arena_format(arena, "/%s:", path_name(path))));
}

const char *judge_first_error(Arena *arena, const Evidence *build) {
    Bytes line = bytes_of("");
    find_first_error(&line, bytes_trim(evidence_get(build, "log")));
    return shown_line(arena, line);
}

const char *judge_error_in(Arena *arena, const Evidence *build, const Strings *files) {
    const char *line = judge_first_error(arena, build);
    VEC_EACH (file, files)
        if (is_in_file(arena, bytes_of(line), *file))
            return line;
    return NULL;
}

// The foot may well fail for want of an answer, but not over the standard library or MPI.
static bool is_beyond_any_answer(Arena *arena, const Task *task, Bytes line) {
    bool about_a_library = bytes_contain(line, "member of 'std'") || bytes_contain(line, "'MPI") ||
                           bytes_contain(line, "namespace 'std'");
    bool at_the_end = bytes_contain(line, "at end of input");
    VEC_EACH (file, &task->submit)
        if (is_in_file(arena, line, file->head) || is_in_file(arena, line, file->foot))
            return about_a_library || (is_in_file(arena, line, file->head) && !at_the_end);
    VEC_EACH (file, &task->supplied)
        if (is_in_file(arena, line, file->name))
            return about_a_library;
    return bytes_contain(line, "unrecognized command-line option") ||
           bytes_contain(line, "cannot find -l");
}

const char *judge_scaffold_error(Arena *arena, const Task *task, const Evidence *build,
                                 const Evidence *control) {
    for (Bytes line, log = evidence_get(control, "log"); bytes_next_line(&line, &log);)
        if (is_error(line) && is_beyond_any_answer(arena, task, line) &&
            bytes_contain(evidence_get(build, "log"), arena_copy(arena, line.data, line.size)))
            return shown_line(arena, line);
    return NULL;
}
