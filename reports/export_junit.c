// JUnit XML: a suite for each student, and a case for each run.
#include "reports/export.h"

#include "base/text.h"
#include "reports/terminal.h"
#include <math.h>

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

static void write_properties(FILE *out, Arena *arena, const Grade *grade) {
    const struct {
        const char *name;
        bool value;
    } flags[] = {{"complete", grade->complete},
                 {"late", grade->late},
                 {"stale", grade->stale},
                 {"emulated", grade->tests.emulated},
                 {"excused", grade->excused}};
    fputs("    <properties>\n", out);
    write_property(out, "id", grade->id);
    write_property(out, "name", grade->name);
    write_property(out, "commit", grade->receipt.commit);
    write_property(out, "verdict", verdict_name(grade->tests.verdict));
    if (grade_has_score(grade))
        write_property(out, "score", points_text(arena, grade->earned));
    write_property(out, "max_score", points_text(arena, grade->max_score));
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        write_property(out, flags[i].name, flags[i].value ? "true" : "false");
    fputs("    </properties>\n", out);
}

// Extra credit that was missed must not fail a pipeline.
static const char *element_for(const RunResult *run) {
    return run->verdict == VERDICT_PASSED           ? "system-out"
           : run->verdict == VERDICT_INTERNAL_ERROR ? "error"
           : run_is_failure(run)                    ? "failure"
                                                    : "skipped";
}

static void write_outcome(FILE *out, const RunResult *run) {
    Verdict verdict = run->verdict;
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(buf_dispose) Buf safe = {0};
    export_describe(&text, run);
    text_escape(&safe, buf_bytes(&text), SIZE_MAX);
    fprintf(out, "      <%s", element_for(run));
    if (verdict != VERDICT_PASSED)
        write_attribute(out, "message", verdict_words(verdict));
    if (run_is_failure(run) || verdict == VERDICT_INTERNAL_ERROR)
        write_attribute(out, "type", verdict_name(verdict));
    fputc('>', out);
    write_escaped(out, &safe);
    fprintf(out, "</%s>\n", element_for(run));
}

static size_t count_runs(const Grade *grade, const char *element) {
    RunResult whole = result_as_run(&grade->tests);
    size_t count = 0;
    VEC_EACH (run, &grade->tests.runs)
        count += string_equal(element_for(grade->tests.ran ? run : &whole), element);
    return count;
}

static void begin(FILE *out, const char *task) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", out);
    write_attribute(out, "name", task);
    fputs(">\n", out);
}

static void add(FILE *out, const Grade *grade, size_t position) {
    (void)position;
    SCOPED(arena_dispose) Arena arena = {0};
    const char *task = grade->tests.task, *id = grade->id;
    const char *suite = id ? arena_format(&arena, "%s.%s", task, id) : task;
    RunResult whole = result_as_run(&grade->tests);
    fputs("  <testsuite", out);
    write_attribute(out, "name", suite);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
            grade->tests.runs.count, count_runs(grade, "failure"), count_runs(grade, "error"),
            count_runs(grade, "skipped"));
    write_properties(out, &arena, grade);
    VEC_EACH (run, &grade->tests.runs) {
        fputs("    <testcase", out);
        write_attribute(out, "classname", suite);
        write_attribute(out, "name", run->label);
        fprintf(out, " time=\"%.3f\">\n", fmax(run->seconds, 0));
        write_outcome(out, grade->tests.ran ? run : &whole);
        fputs("    </testcase>\n", out);
    }
    fputs("  </testsuite>\n", out);
}

static void end(FILE *out) {
    fputs("</testsuites>\n", out);
}

const ExportFormat export_junit = {
    .name = "junit", .begin = begin, .add = add, .end = end, .for_students = true};
