#include "execute/observe.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

#define MARGIN "========="
enum { MAX_LINE = 2000, MAX_TEXT = 300 };

typedef struct {
    Arena *arena;
    const Executable *program;
    json_t *events;
    json_t *report; // the one being read, or NULL
} Reader;

static bool is_among(const Strings *names, const char *place) {
    VEC_EACH (name, names) {
        const char *last_step = path_name(*name);
        if (string_starts_with(place, last_step) && place[strlen(last_step)] == ':')
            return true;
    }
    return false;
}

// "... at add(int *)+0x70 in answer.cu:7 [16 hazards]". The student's line beats the scaffold's.
static void add_place(json_t *located, const Reader *reader, const char *line) {
    const char *in = NULL;
    for (const char *at = line; (at = strstr(at, " in ")); at++)
        in = at + strlen(" in ");
    if (!in || string_equal(json_get_text(located, "by"), "student"))
        return;
    const char *hazards = strstr(in, " [");
    const char *place =
        path_name(arena_copy(reader->arena, in, hazards ? (size_t)(hazards - in) : strlen(in)));
    bool students = is_among(&reader->program->student_names, place);
    if (students ||
        (!json_get_text(located, "where") && is_among(&reader->program->scaffold_names, place))) {
        json_put_text(located, "where", place);
        json_put_text(located, "by", students ? "student" : "scaffold");
    }
}

static void begin_report(Reader *reader, const char *kind, const char *text) {
    reader->report = json_pack("{ssso}", "event", kind, "text",
                               json_text(arena_format(reader->arena, "%.*s", MAX_TEXT, text)));
    json_array_append_new(reader->events, reader->report);
}

static const char *access_of(const char *line) {
    return strstr(line, "Write access") ? "write" : "read";
}

// The tool's own failure must not pass for a clean run, nor for the program's fault.
static bool is_tool_failure(const char *line) {
    return (string_starts_with(line, "Error: ") && !strstr(line, "terminate")) ||
           string_starts_with(line, "Internal Sanitizer Error");
}

static void read_headline(Reader *reader, const char *line) {
    Arena *arena = reader->arena;
    reader->report = NULL;
    if (strstr(line, "Race reported between")) {
        // Within one warp it is a warning, since older code relies on lockstep there.
        begin_report(reader, string_starts_with(line, "Warning") ? "warning" : "finding",
                     arena_format(arena,
                                  "racecheck: a race in shared memory: nothing orders this %s "
                                  "against another thread's access; is a barrier missing?",
                                  access_of(line)));
        add_place(reader->report, reader, line);
    } else if (is_tool_failure(line)) {
        begin_report(reader, "unobserved", arena_format(arena, "compute-sanitizer says: %s", line));
    } else if (string_starts_with(line, "Uninitialized __")) {
        begin_report(reader, "finding", arena_format(arena, "initcheck: %s", line));
    } else if (string_starts_with(line, "Barrier error") ||
               string_starts_with(line, "Warpsync error")) {
        begin_report(reader, "finding", arena_format(arena, "synccheck: %s", line));
    } else if (string_starts_with(line, "Invalid ") || string_starts_with(line, "Out-of-range ") ||
               string_starts_with(line, "Misaligned ") || string_starts_with(line, "Illegal ") ||
               string_starts_with(line, "Stack overflow") ||
               string_starts_with(line, "Malloc/Free error")) {
        begin_report(reader, "finding", arena_format(arena, "memcheck: %s", line));
    }
}

static void extend_text(const Reader *reader, const char *joint, const char *more, size_t length) {
    const char *text = json_get_text(reader->report, "text");
    if (strlen(text) + length < MAX_TEXT)
        json_put_text(reader->report, "text",
                      arena_format(reader->arena, "%s%s%.*s", text, joint, (int)length, more));
}

// Addresses are left out, so that the same fault reads the same each time.
static void read_detail(const Reader *reader, const char *line) {
    const char *state = strstr(line, " is "), *address = strstr(line, " at 0x");
    const char *size = strstr(line, " of size ");
    if (string_starts_with(line, "at ") || string_starts_with(line, "Device Frame:")) {
        add_place(reader->report, reader, line);
    } else if (string_starts_with(line, "by thread ")) {
        extend_text(reader, " ", line, strlen(line));
    } else if (state &&
               (string_starts_with(line, "Address ") || string_starts_with(line, "Access "))) {
        extend_text(reader, "; the address", state, strlen(state));
    } else if (string_starts_with(line, "and is ") && address && size) {
        extend_text(reader, " ", line, (size_t)(address - line));
        extend_text(reader, "", size, strlen(size));
    } else if (strstr(line, " access at ") && !json_object_get(reader->report, "other")) {
        json_t *other = json_pack(
            "{ss}", "text",
            arena_format(reader->arena, "the other thread's %s is here", access_of(line)));
        add_place(other, reader, line);
        json_object_set_new(reader->report, "other", other);
    }
}

// The tool exits with a code where the program died of a signal.
static void restore_crash(json_t *rank) {
    size_t index;
    const json_t *event;
    json_array_foreach (json_object_get(rank, "events"), index, event) {
        if (string_equal(json_get_text(event, "event"), "crash") &&
            json_object_del(rank, "status") == 0)
            json_put_integer(rank, "signal", json_get_integer(event, "signal"));
    }
}

void observe_gpu_sanitizer(json_t *rank, Arena *arena, const Executable *program, Bytes log) {
    Reader reader = {arena, program, json_array(), NULL};
    for (Bytes raw; bytes_next_line(&raw, &log);) {
        SCOPED(buf_dispose) Buf shown = {0};
        text_escape_line(&shown, bytes_trim(bytes_slice(raw, strlen(MARGIN), raw.size)), MAX_LINE);
        if (!bytes_start_with(raw, MARGIN "  "))
            read_headline(&reader, buf_text(&shown));
        else if (reader.report)
            read_detail(&reader, buf_text(&shown));
    }
    // Its findings come first: they name the line in the kernel, the observer's only the launch.
    json_array_extend(reader.events, json_object_get(rank, "events"));
    json_object_set_new(rank, "events", reader.events);
    restore_crash(rank);
}
