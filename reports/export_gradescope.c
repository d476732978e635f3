// Gradescope's results.json.
#include "reports/export.h"

#include "base/json.h"
#include "reports/feedback.h"

static json_t *describe_run(const RunResult *run) {
    SCOPED(buf_dispose) Buf output = {0};
    Verdict verdict = run->verdict;
    export_describe(&output, run);
    json_t *test = json_object();
    json_put_text(test, "name", run->label);
    json_put_number(test, "score", run->earned);
    json_put_number(test, "max_score", run->extra ? 0 : run->max_score);
    json_put_text(test, "status", verdict == VERDICT_PASSED ? "passed" : "failed");
    json_put_text(test, "output", buf_text(&output));
    json_put_text(test, "visibility", run->hidden ? "after_published" : "visible");
    return test;
}

// Students see this at once, so it says nothing of hidden runs, even when they were not hidden.
static void summarize(Buf *out, const Grade *grade) {
    bool incomplete = !grade->complete, ran = grade->tests.ran;
    if (grade->excused)
        buf_add_text(out, "Excused: this task does not count.\n");
    else if (grade->breakdown.count > 1)
        feedback_describe_breakdown(out, grade, false);
    feedback_describe_comments(out, grade);
    if (grade->unmarked.count)
        buf_add_text(out, "Not graded yet: staff still have to mark it.\n");
    else if (!grade->tests.complete && incomplete)
        buf_add_text(out, "Not graded: some tests could not be judged. This is not a zero; please "
                          "tell the course staff.\n");
    if (grade->holds.count)
        buf_add_text(out, BEING_CHECKED "\n");
    RunResult whole = result_as_run(&grade->tests);
    if (!ran)
        export_describe(out, &whole);
    VEC_EACH (run, &grade->tests.runs) {
        if (incomplete && ran && !run->hidden) {
            buf_format(out, "%s: ", run->label);
            export_describe(out, run);
        }
    }
    if (grade->tests.emulated)
        buf_add_text(out, "CUDA was emulated on the CPU.\n");
}

// Gradescope adds up the tests where there is no score, so an incomplete result has neither.
static void add(FILE *out, const Grade *grade, size_t position) {
    (void)position;
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(json_dispose)
    json_t *page = json_pack("{ssssssss}", "output_format", "text", "test_output_format", "text",
                             "test_name_format", "text", "stdout_visibility", "hidden");
    summarize(&text, grade);
    json_put_text(page, "output", buf_text(&text));
    if (grade_has_score(grade)) {
        json_put_number(page, "score", grade->earned);
        VEC_EACH (run, &grade->tests.runs) {
            json_array_append_new(json_put_array(page, "tests"), describe_run(run));
        }
    }
    buf_resize(&text, 0);
    json_write(&text, page, JSON_INDENT(2));
    fprintf(out, "%s\n", buf_text(&text));
}

const ExportFormat export_gradescope = {
    .name = "gradescope", .add = add, .one_student = true, .for_students = true};
