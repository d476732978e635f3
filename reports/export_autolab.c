// Autolab shows all that an autograder prints, and reads the scores from its last line.
#include "reports/export.h"

#include "base/json.h"
#include "reports/feedback.h"

// Autolab puts quotes round any word before a colon, even inside a string.
static void write_problem(FILE *out, const char *task) {
    SCOPED(json_dispose) json_t *name = json_text(task);
    SCOPED(buf_dispose) Buf text = {0};
    json_write(&text, name, JSON_ENSURE_ASCII);
    for (const char *at = buf_text(&text); *at; at++) {
        if (*at == ':')
            fputs("\\u003a", out);
        else
            fputc(*at, out);
    }
}

// An incomplete score is null: for a line that is missing or holds no scores, Autolab records
// zeros.
static void add(FILE *out, const Grade *grade, size_t index) {
    (void)index;
    SCOPED(arena_dispose) Arena arena = {0};
    feedback_write(&(Terminal){.stream = out}, grade);
    fputs("{\"scores\": {", out);
    write_problem(out, grade->tests.task);
    fprintf(out, ": %s}}\n",
            grade_has_score(grade) ? arena_format(&arena, "%.15g", grade->earned) : "null");
}

const ExportFormat export_autolab = {
    .name = "autolab", .add = add, .one_student = true, .for_students = true};
