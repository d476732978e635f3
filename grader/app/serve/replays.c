#include "app/serve/replays.h"

#include "app/test.h"
#include "base/text.h"
#include "reports/terminal.h"
#include "store/requests.h"

// Its first line is the conclusion.
static void describe(Buf *out, Arena *arena, const Replayed *replayed) {
    const Result *tests = &replayed->grade.tests;
    buf_format(out, "%s\n", replay_conclusion(replayed->ending));
    VEC_EACH (change, &replayed->changes)
        buf_format(out, "%s: recorded %s, now %s\n", change->label, change->recorded, change->now);
    buf_format(out, "The tests gave %s.\n", standing_text(arena, &replayed->grade));
    if (tests->verdict != VERDICT_PASSED)
        text_indent(out, bytes_of(tests->message), "  ");
}

// The store is open only for a moment, as a replay forks.
static bool exchange(WantedReplay *next, Arena *arena, const char *course, const char *outcome,
                     Error *error) {
    SCOPED(store_dispose) Store store = {0};
    return store_open(&store, arena, store_folder_of(arena, course), STORE_DURABLE, error) &&
           (outcome ? requests_end_replay(&store, next->post, outcome, error)
                    : requests_next_replay(next, arena, &store, error));
}

bool replays_are_wanted(bool *out, const char *course, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    WantedReplay wanted = {0};
    bool was_read = exchange(&wanted, &arena, course, NULL, error);
    *out = wanted.post;
    return was_read;
}

bool replays_run_next(Caller *caller, const RunOptions *run, Error *error) {
    SCOPED(error_dispose) Error fault = {0};
    SCOPED(buf_dispose) Buf outcome = {0};
    WantedReplay wanted;
    Replayed replayed;
    if (!exchange(&wanted, caller->arena, caller->course, NULL, error))
        return false;
    if (!wanted.post)
        return true;
    ReplayOptions options = {.task = wanted.task,
                             .student = wanted.student,
                             .audience = AUDIENCE_STAFF_WITH_HIDDEN,
                             .run = *run};
    options.run.jobs = 1;
    if (app_replay(&replayed, caller, &options, &fault))
        describe(&outcome, caller->arena, &replayed);
    else
        buf_format(&outcome, "It could not be run again.\n%s", error_text(&fault));
    return caller->interruption ||
           exchange(&wanted, caller->arena, caller->course, buf_text(&outcome), error);
}
