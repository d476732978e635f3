// Tells a scaffold that cannot be built from an answer that cannot.
#include "judge/log.h"

#include "judge/judge.h"

typedef struct {
    Arena *arena;
    const Task *task;
    const Strings *units;
} Inquiry;

// Whether all of the student's text lies in units of its own, where no head or supplied source
// can have seen it.
static bool is_sealed(const Inquiry *inquiry) {
    VEC_EACH (file, &inquiry->task->submit)
        if (!strings_contain(inquiry->units, file->name))
            return false;
    return !inquiry->task->also.count;
}

static bool contains_any(Bytes line, const char *const *signs) {
    for (; *signs; signs++)
        if (bytes_contain(line, *signs))
            return true;
    return false;
}

// A foot may well fail for want of an answer, but not over the standard library or MPI.
static bool is_about_a_library(const Inquiry *inquiry, Bytes line) {
    static const char *const signs[] = {"member of 'std'", "namespace 'std'", "error: 'MPI", NULL};
    return contains_any(line, signs) ||
           (!inquiry->task->also.count && bytes_contain(line, "No such file or directory"));
}

static bool is_about_the_tools(const Inquiry *inquiry, Bytes line) {
    static const char *const always[] = {"unrecognized command-line option", "cannot find -l",
                                         "] Error 127", "missing separator", NULL};
    static const char *const over_files[] = {".  Stop.", "CMake Error", NULL};
    return contains_any(line, always) ||
           (!inquiry->task->also.count && contains_any(line, over_files));
}

// A head's macro or template can fail where the foot uses it, and so can its calls when linked.
static bool may_follow_from_answer(const Diagnostic *diagnostic) {
    static const char *const signs[] = {"at end of input", "never defined", "undefined reference",
                                        NULL};
    return contains_any(diagnostic->line, signs) ||
           bytes_contain(diagnostic->before, "required from") ||
           bytes_contain(diagnostic->after, "in expansion of macro");
}

static bool is_beyond_any_answer(const Inquiry *inquiry, const Diagnostic *diagnostic) {
    Arena *arena = inquiry->arena;
    Bytes line = diagnostic->line;
    bool stands_alone = is_sealed(inquiry) && !may_follow_from_answer(diagnostic);
    VEC_EACH (file, &inquiry->task->submit)
        if (log_is_in_file(arena, line, file->head) || log_is_in_file(arena, line, file->foot))
            return is_about_a_library(inquiry, line) ||
                   (stands_alone && log_is_in_file(arena, line, file->head));
    VEC_EACH (file, &inquiry->task->supplied)
        if (log_is_in_file(arena, line, file->name))
            return is_about_a_library(inquiry, line) ||
                   (stands_alone && strings_contain(inquiry->units, file->name));
    return false;
}

static bool is_shared(Arena *arena, Bytes line, const Evidence *build) {
    return bytes_contain(evidence_get(build, "log"), arena_copy(arena, line.data, line.size));
}

const char *judge_scaffold_error(Arena *arena, const Task *task, const Strings *units,
                                 const Evidence *build, const Evidence *control) {
    Inquiry inquiry = {arena, task, units};
    Bytes log = evidence_get(control, "log"), rest = log;
    for (Diagnostic diagnostic; log_next_error(&diagnostic, &rest);)
        if (is_beyond_any_answer(&inquiry, &diagnostic) && is_shared(arena, diagnostic.line, build))
            return log_shown(arena, diagnostic.line);
    for (Bytes line; bytes_next_line(&line, &log);)
        if (is_about_the_tools(&inquiry, line) && is_shared(arena, line, build))
            return log_shown(arena, line);
    return NULL;
}
