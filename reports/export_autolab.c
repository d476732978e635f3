// Autolab shows all that an autograder prints, and reads the scores from its last line.
#include "reports/export.h"

#include "reports/feedback.h"

// Autolab puts quotes round any word before a colon, even inside a string.
static void write_problem(FILE *out, const json_t *name) {
    SCOPED(buf_dispose) Buf text = {0};
    json_write(&text, name, JSON_ENSURE_ASCII);
    for (const char *at = buf_text(&text); *at; at++) {
        if (*at == ':')
            fputs("\\u003a", out);
        else
            fputc(*at, out);
    }
}

// An open score is null: for a line that is missing or holds no scores, Autolab records zeros.
static void add(FILE *out, const json_t *result, size_t index) {
    (void)index;
    SCOPED(buf_dispose) Buf score = {0};
    json_write(&score, json_object_get(result, "score"), 0);
    feedback_write(&(Terminal){.stream = out}, result);
    fputs("{\"scores\": {", out);
    write_problem(out, json_object_get(result, "task"));
    fprintf(out, ": %s}}\n", buf_text(&score));
}

const ExportFormat export_autolab = {.name = "autolab", .add = add, .one_student = true};
