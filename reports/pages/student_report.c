#include "pages/student_report.h"

#include "pages/figures.h"
#include "parts/parts.h"

#include "store/store.h"
#include <math.h>

// Of each of these a page has the detail of so many runs. Withheld runs are counted apart.
enum { MOST_FAILED = 24, MOST_PASSED = 16, MOST_PLOTTED = 12, MOST_TIMELINES = 3 };

typedef struct {
    size_t failed, passed, plotted, timelines;
} DetailCount;

void student_report_dispose(StudentReport *student_report) {
    VEC_EACH (run_detail, &student_report->run_details) {
        html_dispose(&run_detail->detail);
        html_dispose(&run_detail->plots);
    }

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
static void read_timing(RunDetail *run_detail, const RunResult *run, const Evidence *evidence) {
    const json_t *timing = json_object_get(evidence->facts, "timing");
    Verdict verdict = run->verdict;
    if (!run_detail->run || !run_is_timed(run_detail->run) || !run->message[0] ||
        (verdict != VERDICT_PASSED && verdict != VERDICT_TOO_SLOW))
        return;
    run_detail->seconds = json_get_bool(timing, "on_gpu") ? json_get_number(timing, "seconds")
                                                          : fmax(run->seconds, 0);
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

static bool fill_run_detail(RunDetail *run_detail, DetailCount *count,
                            const TaskReport *task_report, const RunResult *run, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(evidence_dispose) Evidence evidence = {0};
    RunEvidence run_evidence = {&arena,       task_report, run_detail->run, run->label,
                                run->verdict, &evidence,   run->provenance};
    bool passed = run_evidence.verdict == VERDICT_PASSED;
    bool detailed = passed ? count->passed++ < MOST_PASSED : count->failed++ < MOST_FAILED;
    bool plotted =
        run_evidence.run && run_evidence.run->plots.count && count->plotted++ < MOST_PLOTTED;
    if ((detailed || plotted || (run_evidence.run && run_evidence.run->speed)) &&
        run->provenance.run.hex[0] &&
        !store_find_evidence(&evidence, task_report->store, &run_evidence.provenance.run, error))
        return false;
    read_timing(run_detail, run, &evidence);
    if (!evidence.facts && detailed && !passed && run->seconds >= 0)
        html_add(&run_detail->detail, "<p class=\"muted\">The output of this run is not on record. "
                                      "The next grading adds it.</p>");
    if (evidence.facts && plotted)
        add_plots(&run_detail->plots, &run_evidence);
    return !evidence.facts || !detailed || add_detail(run_detail, &run_evidence, error);
}

// A test's runs go from narrow to wide, so the last that was counted shows most.
static bool has_timeline(const RunResults *runs, const RunResult *run) {
    for (const RunResult *later = run + 1; later < runs->items + runs->count; later++)
        if (later->count.evidence.hex[0] && string_equal(later->test, run->test))
            return false;
    return run->count.chain > 0 && run->count.evidence.hex[0] && run->ranks * run->threads > 1;
}

static bool fill_timeline(RunDetail *run_detail, const TaskReport *task_report,
                          const RunResult *run, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(evidence_dispose) Evidence counted = {0};
    if (!store_find_evidence(&counted, task_report->store, &run->count.evidence, error))
        return false;
    add_timeline(&run_detail->plots, &arena, run_detail->run, &counted);
    return true;
}

static void read_sources(StudentReport *report, const Receipt *receipt) {
    SCOPED(error_dispose) Error error = {0};
    Digest id;
    Snapshot snapshot;
    report->sources_lost =
        digest_parse(&id, receipt_graded_snapshot(receipt)) &&
        !(snapshot_open(&snapshot, &report->arena, report->task_report->store->objects, &id,
                        &error) &&
          splice_own_text(&report->sources, &report->arena, report->task_report->task, &snapshot,
                          member_within(report->member, receipt), &error));
}

// `seen` has the runs as the student sees them.
static bool add_run_details(StudentReport *report, const RunResults *runs, const RunResults *seen,
                            DetailCount spent, Error *error) {
    DetailCount shown = spent, withheld = spent;
    for (size_t i = 0; i < runs->count; i++) {
        RunDetail *detail = VEC_ADD(&report->arena, &report->run_details);
        detail->run = present_run(report->task_report->task, i, runs->items[i].label);
        detail->withheld = seen->items[i].withheld;
        DetailCount *count = detail->withheld ? &withheld : &shown;
        const RunResult *run = &runs->items[i];
        if (!fill_run_detail(detail, count, report->task_report, run, error) ||
            (detail->run && has_timeline(runs, run) && count->timelines++ < MOST_TIMELINES &&
             !fill_timeline(detail, report->task_report, run, error)))
            return false;
    }
    return true;
}

bool student_report_open(StudentReport *out, const TaskReport *task_report, const Member *member,
                         const Grade *grade, const StudentView *view, Error *error) {
    *out = (StudentReport){.task_report = task_report, .member = member};
    read_sources(out, &grade->receipt);
    return add_run_details(out, &grade->tests.runs, &view->grade.tests.runs, (DetailCount){0},
                           error);
}

bool student_report_open_briefly(StudentReport *out, const TaskReport *task_report,
                                 const Member *member, const Grade *grade, Error *error) {
    const RunResults *runs = &grade->tests.runs;
    *out = (StudentReport){.task_report = task_report, .member = member};
    if (grade->tests.verdict != VERDICT_PASSED)
        read_sources(out, &grade->receipt);
    return add_run_details(out, runs, runs,
                           (DetailCount){MOST_FAILED, MOST_PASSED, MOST_PLOTTED, MOST_TIMELINES},
                           error);
}
