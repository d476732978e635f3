// JUnit XML: a suite for each student, and a case for each run.
#include "reports/export.h"

#include "base/text.h"
#include "judge/result.h"
#include "reports/terminal.h"

// text_escape leaves no character that XML forbids.
static void write_escaped(FILE *out, const Buf *safe) {
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    for (const char *at = buf_text(safe); *at; at++) {
        const char *found = strchr(special, *at);
        if (found)
            fputs(entities[found - special], out);
        else
            fputc(*at, out);
    }
}

static void write_attribute(FILE *out, const char *name, const char *value) {
    SCOPED(buf_dispose) Buf safe = {0};
    text_escape_line(&safe, bytes_of(value ? value : ""), SIZE_MAX);
    fprintf(out, " %s=\"", name);
    write_escaped(out, &safe);
    fputc('"', out);
}

static void write_property(FILE *out, const char *name, const char *value) {
    if (!value)
        return;
    fprintf(out, "      <property name=\"%s\"", name);
    write_attribute(out, "value", value);
    fputs("/>\n", out);
}

static void write_properties(FILE *out, Arena *arena, const json_t *result) {
    static const char *const texts[] = {"id", "name", "commit", "verdict"};
    static const char *const flags[] = {"complete", "late", "stale", "emulated", "excused"};
    fputs("    <properties>\n", out);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        write_property(out, texts[i], json_get_text(result, texts[i]));
    if (json_is_number(json_object_get(result, "score")))
        write_property(out, "score", points_text(arena, result, "score"));
    write_property(out, "max_score", points_text(arena, result, "max_score"));
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        write_property(out, flags[i], json_get_bool(result, flags[i]) ? "true" : "false");
    fputs("    </properties>\n", out);
}

static const char *element_for(Verdict verdict) {
    return verdict == VERDICT_PASSED    ? "system-out"
           : verdict == VERDICT_SKIPPED ? "skipped"
           : verdict_is_final(verdict)  ? "failure"
                                        : "error";
}

// `ruled` is the run, or the result if nothing ran.
static void write_outcome(FILE *out, const json_t *ruled) {
    Verdict verdict = result_verdict(ruled);
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(buf_dispose) Buf safe = {0};
    export_describe(&text, ruled);
    text_escape(&safe, buf_bytes(&text), SIZE_MAX);
    fprintf(out, "      <%s", element_for(verdict));
    if (verdict != VERDICT_PASSED)
        write_attribute(out, "message", verdict_words(verdict));
    if (verdict != VERDICT_PASSED && verdict != VERDICT_SKIPPED)
        write_attribute(out, "type", verdict_name(verdict));
    fputc('>', out);
    write_escaped(out, &safe);
    fprintf(out, "</%s>\n", element_for(verdict));
}

static size_t count_runs(const json_t *result, const char *element) {
    size_t index, count = 0;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run)
        count += string_equal(element_for(result_verdict(run)), element);
    return count;
}

static void begin(FILE *out, const char *task) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", out);
    write_attribute(out, "name", task);
    fputs(">\n", out);
}

static void add(FILE *out, const json_t *result, size_t position) {
    (void)position;
    SCOPED(arena_dispose) Arena arena = {0};
    const char *task = json_get_text(result, "task"), *id = json_get_text(result, "id");
    const char *suite = id ? arena_format(&arena, "%s.%s", task, id) : task;
    const json_t *runs = json_object_get(result, "runs"), *run;
    fputs("  <testsuite", out);
    write_attribute(out, "name", suite);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
            json_array_size(runs), count_runs(result, "failure"), count_runs(result, "error"),
            count_runs(result, "skipped"));
    write_properties(out, &arena, result);
    size_t index;
    json_array_foreach (runs, index, run) {
        fputs("    <testcase", out);
        write_attribute(out, "classname", suite);
        write_attribute(out, "name", json_get_text(run, "label"));
        fprintf(out, " time=\"%.3f\">\n", json_get_number(run, "seconds"));
        write_outcome(out, json_get_bool(result, "ran") ? run : result);
        fputs("    </testcase>\n", out);
    }
    fputs("  </testsuite>\n", out);
}

static void end(FILE *out) {
    fputs("</testsuites>\n", out);
}

const ExportFormat export_junit = {.name = "junit", .begin = begin, .add = add, .end = end};
