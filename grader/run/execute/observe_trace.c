// Finds what a Python traceback or a Java stack trace says, and which line of the tree it names.
#include "execute/observe.h"

#include "base/path.h"
#include "base/text.h"
#include "base/units.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TEXT = 400 };
#define SEARCHED_TAIL (512 * KIB)

typedef struct {
    Bytes text;                     // "ValueError: ..."; empty in a bare dump of the stack
    const char *student, *scaffold; // the innermost place of each, or NULL
    bool innermost_first;
} Trace;

typedef struct {
    Arena *arena;
    const Executable *program;
    Trace current, best;
    bool wants_exception; // else the dump of a stack
    bool awaits_text;     // Python names the exception after its frames
} TraceReader;

static const char *known_name(const Strings *names, const char *file, bool by_last_step) {
    VEC_EACH (name, names)
        if (string_equal(by_last_step ? path_name(*name) : *name, file))
            return *name;
    return NULL;
}

static void note_frame(TraceReader *reader, const char *file, const char *line, bool by_last_step) {
    const Executable *program = reader->program;
    const char *student = known_name(&program->student_names, file, by_last_step);
    const char *name = student ? student : known_name(&program->scaffold_names, file, by_last_step);
    const char **place = student ? &reader->current.student : &reader->current.scaffold;
    if (name && !(*place && reader->current.innermost_first))
        *place = arena_format(reader->arena, "%s:%ld", text_shown(reader->arena, name),
                              strtol(line, NULL, 10));
}

// `  File "answer.py", line 12, in twice`
static bool read_python_frame(TraceReader *reader, char *line) {
    static const char start[] = "File \"", joint[] = "\", line ";
    char *file = line + strspn(line, " |"), *end = strstr(file, joint);
    if (!string_starts_with(file, start) || !end)
        return false;
    *end = '\0';
    note_frame(reader, file + strlen(start), end + strlen(joint), false);
    return true;
}

// `	at Answer.twice(Answer.java:12)`
static bool read_java_frame(TraceReader *reader, char *line) {
    if (!string_starts_with(line, "\tat "))
        return false;
    char *file = strrchr(line, '('), *end = file ? strchr(file, ':') : NULL;
    reader->current.innermost_first = true;
    if (end) {
        *end = '\0';
        note_frame(reader, file + 1, end + 1, true);
    }
    return true;
}

// The last trace counts, but a framework's own account of a failure does not replace the
// student's exception that it logged before.
static void close_trace(TraceReader *reader) {
    const Trace *trace = &reader->current;
    if ((trace->text.size > 0) == reader->wants_exception &&
        (trace->student || (trace->scaffold && !reader->best.student)))
        reader->best = reader->current;
    reader->current = (Trace){0};
}

static Bytes without_lead(Bytes line) {
    const char *name_end = bytes_start_with(line, "Exception in thread \"")
                               ? memmem(line.data, line.size, "\" ", 2)
                               : NULL;
    size_t lead = name_end                                ? (size_t)(name_end - line.data) + 2
                  : bytes_start_with(line, "Caused by: ") ? strlen("Caused by: ")
                                                          : 0;
    return bytes_slice(line, lead, line.size);
}

static void read_line(TraceReader *reader, Bytes line) {
    SCOPED(arena_dispose) Arena scratch = {0};
    char *copy = arena_copy(&scratch, line.data, line.size);
    if (read_python_frame(reader, copy) || read_java_frame(reader, copy) || !copy[0] ||
        strchr(" \t", copy[0]))
        return;
    if (bytes_contain(line, " (most recent call ")) {
        close_trace(reader);
        reader->awaits_text = bytes_contain(line, "call last");
        reader->current.innermost_first = !reader->awaits_text;
    } else if (reader->awaits_text) {
        reader->current.text = line;
        reader->awaits_text = false;
    } else if (reader->current.innermost_first ||
               !(reader->current.student || reader->current.scaffold)) {
        close_trace(reader);
        reader->current.text = without_lead(line);
    }
}

static bool holds_any(Bytes text, const Strings *signs) {
    VEC_EACH (sign, signs)
        if (bytes_contain(text, *sign))
            return true;
    return false;
}

static json_t *event_of(const Trace *trace, const RunOrder *order, const json_t *rank) {
    const Toolchain *toolchain = order->toolchain;
    json_t *event = json_object();
    SCOPED(buf_dispose) Buf text = {0};
    bool ended = json_object_get(rank, "status"), crashed = json_object_get(rank, "signal");
    json_put_text(event, "event", ended ? "exception" : crashed ? "crash" : "at");
    json_put_text(event, "where", trace->student ? trace->student : trace->scaffold);
    json_put_text(event, "by", trace->student ? "student" : "scaffold");
    if (!ended)
        return event;
    text_escape_line(&text, trace->text, MAX_TEXT);
    json_put_text(event, "text", buf_text(&text));
    // Java's text comes first, and what follows it is of no help.
    json_put_bool(event, "says_all", trace->innermost_first);
    json_put_bool(event, "lost_peer",
                  order->ranks > 1 && holds_any(trace->text, &toolchain->lost_peer));
    json_put_bool(event, "out_of_memory", holds_any(trace->text, &toolchain->out_of_memory));
    return event;
}

void observe_trace(json_t *rank, Arena *arena, const RunOrder *order, Bytes standard_error) {
    if (json_object_get(rank, "status") && !json_get_integer(rank, "status"))
        return;
    TraceReader reader = {.arena = arena,
                          .program = order->program,
                          .wants_exception = json_object_get(rank, "status")};
    size_t size = standard_error.size;
    Bytes rest = bytes_slice(standard_error, size > SEARCHED_TAIL ? size - SEARCHED_TAIL : 0, size);
    for (Bytes line; bytes_next_line(&line, &rest);)
        read_line(&reader, line);
    close_trace(&reader);
    if (reader.best.student || reader.best.scaffold)
        json_array_append_new(json_put_array(rank, "events"), event_of(&reader.best, order, rank));
}
