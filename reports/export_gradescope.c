// Gradescope's results.json.
#include "reports/export.h"

#include "judge/result.h"
#include "reports/feedback.h"

static json_t *describe_run(const json_t *run) {
    SCOPED(buf_dispose) Buf output = {0};
    Verdict verdict = result_verdict(run);
    export_describe(&output, run);
    json_t *test = json_object();
    json_put_text(test, "name", json_get_text(run, "label"));
    json_put_number(test, "score", json_get_number(run, "score"));
    json_put_number(test, "max_score", json_get_number(run, "max_score"));
    json_put_text(test, "status", verdict == VERDICT_PASSED ? "passed" : "failed");
    json_put_text(test, "output", buf_text(&output));
    json_put_text(test, "visibility", json_get_bool(run, "hidden") ? "after_published" : "visible");
    return test;
}

// Students see this at once, so it says nothing of hidden runs, even when they were not hidden.
static void summarize(Buf *out, const json_t *result) {
    bool open = !result_is_complete(result), ran = json_get_bool(result, "ran");
    if (json_get_bool(result, "excused"))
        buf_add_text(out, "Excused: this task does not count.\n");
    else if (json_array_size(json_object_get(result, "breakdown")) > 1)
        feedback_describe_breakdown(out, result, false);
    if (json_object_get(result, "unmarked"))
        buf_add_text(out, "Not graded yet: staff still have to mark it. This is not a zero.\n");
    else if (open)
        buf_add_text(out, "Not graded: some tests could not be judged. This is not a zero; please "
                          "tell the course staff.\n");
    if (!ran)
        export_describe(out, result);
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run) {
        if (open && ran && !json_get_bool(run, "hidden")) {
            buf_format(out, "%s: ", json_get_text(run, "label"));
            export_describe(out, run);
        }
    }
    if (json_get_bool(result, "emulated"))
        buf_add_text(out, "CUDA was emulated on the CPU.\n");
}

// Gradescope adds up the tests where there is no score, so an open result has neither.
static void add(FILE *out, const json_t *result, size_t position) {
    (void)position;
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(json_dispose)
    json_t *page = json_pack("{ssssssss}", "output_format", "text", "test_output_format", "text",
                             "test_name_format", "text", "stdout_visibility", "hidden");
    summarize(&text, result);
    json_put_text(page, "output", buf_text(&text));
    if (json_is_number(json_object_get(result, "score"))) {
        json_put_number(page, "score", json_get_number(result, "score"));
        size_t index;
        const json_t *run;
        json_array_foreach (json_object_get(result, "runs"), index, run) {
            json_array_append_new(json_put_array(page, "tests"), describe_run(run));
        }
    }
    buf_resize(&text, 0);
    json_write(&text, page, JSON_INDENT(2));
    fprintf(out, "%s\n", buf_text(&text));
}

const ExportFormat export_gradescope = {.name = "gradescope", .add = add, .one_student = true};
