#include "pages/student_report.h"

#include "class/class.h"
#include "pages/figures.h"
#include "pages/parts.h"
#include "store/releases.h"

#include <math.h>

// Of each of these a page has the detail of so many runs. Withheld runs are counted apart.
enum { MOST_FAILED = 24, MOST_PASSED = 16, MOST_PLOTTED = 12 };

typedef struct {
    size_t failed, passed, plotted;
} Quota;

void student_report_dispose(StudentReport *student_report) {
    VEC_EACH (run_detail, &student_report->run_details) {
        html_dispose(&run_detail->detail);
        html_dispose(&run_detail->plots);
    }
    json_decref(student_report->result);
    arena_dispose(&student_report->arena);
}

static const Run *present_run(const Task *task, size_t index, const char *label) {
    for (size_t i = 0; i < task->runs.count; i++) {
        const Run *run = &task->runs.items[(index + i) % task->runs.count];
        if (string_equal(run->label, label))
            return run;
    }
    return NULL;
}

// The result's time is the one that was judged, but it is too coarse for a GPU.
static void read_timing(RunDetail *run_detail, const json_t *run, const Evidence *evidence) {
    const json_t *timing = json_object_get(evidence->facts, "timing");
    Verdict verdict = result_verdict(run);
    if (!run_detail->run || !run_detail->run->speed || !text_of(run, "message")[0] ||
        (verdict != VERDICT_PASSED && verdict != VERDICT_TOO_SLOW))
        return;
    run_detail->seconds =
        json_get_number(json_get_bool(timing, "on_gpu") ? timing : run, "seconds");
    run_detail->yardstick = fmax(json_get_number(timing, "yardstick_seconds"), 0);
    run_detail->serial = json_get_number(timing, "serial_seconds");
}

static bool add_detail(RunDetail *run_detail, const RunEvidence *run_evidence, Error *error) {
    Html *html = &run_detail->detail;
    if (run_evidence->verdict == VERDICT_DEADLOCK)
        add_waits(html, run_evidence);
    if (!add_comparison(&run_detail->has_both_sides, html, run_evidence, error))
        return false;
    add_traffic(html, run_evidence);
    add_output(html, run_evidence);
    return true;
}

static bool fill_run_detail(RunDetail *run_detail, Quota *quota, const TaskReport *task_report,
                            const json_t *run, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(evidence_dispose) Evidence evidence = {0};
    RunEvidence run_evidence = {
        &arena,    task_report, run_detail->run, text_of(run, "label"), result_verdict(run),
        &evidence, {.unmet = 0}};
    bool passed = run_evidence.verdict == VERDICT_PASSED;
    bool detailed = passed ? quota->passed++ < MOST_PASSED : quota->failed++ < MOST_FAILED;
    bool plotted =
        run_evidence.run && run_evidence.run->plots.count && quota->plotted++ < MOST_PLOTTED;
    if ((detailed || plotted || (run_evidence.run && run_evidence.run->speed)) &&
        provenance_get(&run_evidence.provenance, run) &&
        !store_find_evidence(&evidence, task_report->store, &run_evidence.provenance.run, error))
        return false;
    read_timing(run_detail, run, &evidence);
    if (!evidence.facts && detailed && !passed && json_object_get(run, "seconds"))
        html_add(&run_detail->detail, "<p class=\"muted\">The output of this run is not on record. "
                                      "The next grading adds it.</p>");
    if (evidence.facts && plotted)
        add_plots(&run_detail->plots, &run_evidence);
    return !evidence.facts || !detailed || add_detail(run_detail, &run_evidence, error);
}

static void read_sources(StudentReport *student_report) {
    SCOPED(error_dispose) Error error = {0};
    const char *picked = json_get_text(student_report->result, "picked"),
               *folder = student_report->member->folder;
    const char *fixed = json_get_text(student_report->result, "fixed_snapshot");
    Digest id;
    Snapshot snapshot;
    student_report->sources_lost =
        digest_parse(&id, fixed ? fixed : json_get_text(student_report->result, "snapshot")) &&
        !(snapshot_open(&snapshot, &student_report->arena,
                        student_report->task_report->store->objects, &id, &error) &&
          splice_own_text(&student_report->sources, &student_report->arena,
                          student_report->task_report->task, &snapshot,
                          picked || !folder[0] ? picked : folder, &error));
}

static bool open_with(StudentReport *out, const TaskReport *task_report, const Member *member,
                      Quota spent, Error *error) {
    const Task *task = task_report->task;
    *out = (StudentReport){.task_report = task_report, .member = member};
    int64_t released;
    if (!class_result(&out->result, task_report->store, task, &task_report->class, member, error) ||
        !releases_time(&released, task_report->store, task->name, member->id, error))
        return false;
    out->released = task_report->hidden == HIDDEN_AS_RELEASED ? released != 0
                                                              : task_report->hidden == HIDDEN_OPEN;
    Quota shown = spent, withheld = spent;
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(out->result, "runs"), index, run) {
        RunDetail *run_detail = VEC_ADD(&out->arena, &out->run_details);
        run_detail->run = present_run(task, index, json_get_text(run, "label"));
        run_detail->withheld = result_is_withheld(run, task, out->released);
        if (!fill_run_detail(run_detail, run_detail->withheld ? &withheld : &shown, task_report,
                             run, error))
            return false;
    }
    return true;
}

bool student_report_open(StudentReport *out, const TaskReport *task_report, const Member *member,
                         Error *error) {
    if (!open_with(out, task_report, member, (Quota){0}, error))
        return false;
    read_sources(out);
    return true;
}

static bool has_only_passed(const json_t *result) {
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run)
        if (result_verdict(run) != VERDICT_PASSED)
            return false;
    return result_verdict(result) == VERDICT_PASSED;
}

bool student_report_open_briefly(StudentReport *out, const TaskReport *task_report,
                                 const Member *member, Error *error) {
    if (!open_with(out, task_report, member, (Quota){MOST_FAILED, MOST_PASSED, MOST_PLOTTED},
                   error))
        return false;
    if (!has_only_passed(out->result))
        read_sources(out);
    return true;
}
