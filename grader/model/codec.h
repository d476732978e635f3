// The model as JSON, and back. No other code knows these keys; docs/results.md describes them.
// What is read lives in the arena.
#ifndef MODEL_CODEC_H
#define MODEL_CODEC_H

#include "base/json.h"
#include "model/fetch.h"
#include "model/finding.h"
#include "model/grade.h"

// An Attempt's fields in their order, for jansson.
#define ATTEMPT_LAYOUT "[IIiIfbbI]"

// A run's switches in a summary.
enum {
    RUN_HIDDEN = 1,
    RUN_RESULT_ONLY = 2,
    RUN_EMULATED = 4,
    RUN_SHARED_GPU = 8,
    RUN_SKIPPED_BY_PLAN = 16,
    RUN_EXTRA = 32
};

// As it is exported, without what only the store needs.
json_t *grade_to_json(const Grade *grade);
// The way back for a student's view, as far as a terminal shows it.
StudentView student_view_from_json(Arena *arena, const json_t *json);

// As it passes between a cluster's nodes.
json_t *result_to_json(const Result *result);
Result result_from_json(Arena *arena, const json_t *json);

// As it is stored. Reading gives NULL for what is damaged.
json_t *graded_work_to_json(const GradedWork *work);
// Much quicker to read back: its runs have no keys, and no provenance.
json_t *graded_work_to_summary(const GradedWork *work);
// From either.
const GradedWork *graded_work_from_json(Arena *arena, const json_t *json);

// Newest first: [[time, ["path", ...]], ...], with null for the paths of one that is `unknown`.
const char *edits_to_json(Arena *arena, const CommitEdits *edits);
CommitEdits edits_from_json(Arena *arena, const char *text);

// From an event in a run's evidence, or NULL. The finding points into it.
Finding finding_from_json(const json_t *event, bool is_warning);

#endif
