// What a run's evidence shows. Each adds nothing where there is nothing to show.
#ifndef PAGES_FIGURES_H
#define PAGES_FIGURES_H

#include "model/evidence.h"
#include "model/result.h"
#include "pages/task_report.h"

typedef struct {
    Arena *arena;
    const TaskReport *task_report;
    const Run *run; // NULL if the task no longer has it
    const char *label;
    Verdict verdict;
    const Evidence *evidence;
    Provenance provenance;
} RunEvidence;

static inline const json_t *run_evidence_ranks(const RunEvidence *run_evidence) {
    return json_object_get(run_evidence->evidence->facts, "ranks");
}

// Expected and actual, side by side. False if the store fails.
bool add_comparison(bool *shown, Html *html, const RunEvidence *run_evidence, Error *error);
// Who waits for whom.
void add_waits(Html *html, const RunEvidence *run_evidence);
// Who sent how much to whom.
void add_traffic(Html *html, const RunEvidence *run_evidence);
// What each rank printed, and how it ended.
void add_output(Html *html, const RunEvidence *run_evidence);
// A card of who computes when, from the counted run.
void add_timeline(Html *html, Arena *arena, const Run *run, const Evidence *counted);
// Those that the test declares.
void add_plots(Html *html, const RunEvidence *run_evidence);

#endif
