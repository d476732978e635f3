#include "assess/attempt.h"

bool attempt_splice_tree(Spliced *out, Arena *arena, const Task *task, const char *objects,
                         const Digest *snapshot, const char *within, Error *error) {
    Snapshot opened;
    return snapshot_open(&opened, arena, objects, snapshot, error) &&
           splice_hand_in(out, arena, task, &opened, within, error);
}

void attempt_splice(Assessment *assessment, const char *objects, const Digest *snapshot,
                    const char *within) {
    SCOPED(error_dispose) Error error = {0};
    if (attempt_splice_tree(&assessment->tree, &assessment->arena, assessment->plan->task, objects,
                            snapshot, within, &error))
        return;
    Ruling ruling = ruling_of(&assessment->arena, VERDICT_INTERNAL_ERROR, "%s", error_text(&error));
    assessment_settle(assessment, &ruling);
}
