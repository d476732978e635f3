#include "app/marking/alike.h"

#include "app/marking/pile.h"
#include "pages/mistake.h"
#include "pages/place.h"

// The text is read only if a run has that verdict; VERDICT_COUNT stands for any.
static bool read_failures(FailedRuns *out, Excerpts *sources, Receipt *receipt, Arena *arena,
                          const GradedTask *graded, const Member *member, Verdict verdict,
                          Error *error) {
    const GradedWork *work;
    Basis basis;
    bool is_wanted = false;
    *out = (FailedRuns){0};
    if (!results_last(&work, &basis, arena, graded->store, graded->task->name, member->id, error))
        return false;
    if (!work || !receipt_graded_snapshot(&work->receipt))
        return true;
    *out = mistake_runs(arena, &work->tests);
    *receipt = work->receipt;
    VEC_EACH (failed, out)
        is_wanted = is_wanted || verdict == VERDICT_COUNT || failed->run.verdict == verdict;
    return !is_wanted || read_own_text(sources, arena, graded, member, receipt, error);
}

static bool add_if_alike(Alikes *out, Arena *kept, const GradedTask *graded, const Member *member,
                         Verdict verdict, const char *key, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Alike alike = {.member = member};
    FailedRuns runs;
    Excerpts sources;
    Place place;
    if (!read_failures(&runs, &sources, &alike.receipt, &arena, graded, member, verdict, error))
        return false;
    VEC_EACH (failed, &runs) {
        if (failed->run.verdict != verdict ||
            !string_equal(mistake_of(&arena, &failed->run, &sources).key, key))
            continue;
        if (place_find(&place, &arena, failed->run.message, &sources) &&
            (alike.quote = place_quote(&arena, &place)))
            alike.place = place_name(&arena, &place);
        *VEC_ADD(kept, out) = alike;
        arena_take_over(kept, &arena);
        break;
    }
    return true;
}

bool alike_find(Alikes *out, Failure *failure, Arena *arena, const GradedTask *graded,
                const Member *member, size_t run, Error *error) {
    const FailedRun *model = NULL;
    FailedRuns runs;
    Excerpts sources;
    Receipt receipt;
    *out = (Alikes){0};
    if (!read_failures(&runs, &sources, &receipt, arena, graded, member, VERDICT_COUNT, error))
        return false;
    VEC_EACH (failed, &runs)
        if (!model && (run == SIZE_MAX || failed->index == run))
            model = failed;
    if (!model)
        return fail_not_found(error, "the work that counts has no such failure, so there is no "
                                     "group that shares it");
    Mistake mistake = mistake_of(arena, &model->run, &sources);
    *failure = (Failure){model->index, model->run.verdict, mistake.summary, mistake.where};
    Members owners = hand_in_owners(arena, &graded->class);
    VEC_EACH (owner, &owners)
        if (!add_if_alike(out, arena, graded, *owner, failure->verdict, mistake.key, error))
            return false;
    return true;
}

bool alike_comment(Decided *out, Deciding *deciding, const Alikes *group,
                   const CommentOptions *comment, Error *error) {
    CommentOptions reusable = *comment;
    Decision decision;
    reusable.is_reusable = true;
    if (!begin_comment(&decision, deciding, &reusable, error))
        return false;
    VEC_EACH (alike, group) {
        decision.place = alike->place;
        decision.quote = alike->quote;
        if (!queue_comment(deciding, decision, alike->member, &alike->receipt, error))
            return false;
    }
    return deciding_record(out, deciding, error);
}
