#include "app/serve/replays.h"

#include "app/test.h"
#include "base/clock.h"
#include "base/text.h"
#include "reports/terminal.h"
#include "store/requests.h"

static const double LOOK_EVERY = 1;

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

// One that is cut short stays wanted, and is run again.
static bool replay_next(Caller *server, const char *course, const RunOptions *run) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error error = {0};
    SCOPED(buf_dispose) Buf outcome = {0};
    Caller caller = {.arena = &arena, .course = course};
    WantedReplay wanted;
    Replayed replayed;
    if (!exchange(&wanted, &arena, course, NULL, &error) || !wanted.post)
        return false;
    ReplayOptions options = {.task = wanted.task,
                             .student = wanted.student,
                             .audience = AUDIENCE_STAFF_WITH_HIDDEN,
                             .run = *run};
    if (app_replay(&replayed, &caller, &options, &error))
        describe(&outcome, &arena, &replayed);
    else
        buf_format(&outcome, "It could not be run again.\n%s", error_text(&error));
    server->interruption = caller.interruption;
    return !caller.interruption && exchange(&wanted, &arena, course, buf_text(&outcome), &error);
}

void replays_serve(Caller *caller, const char *course, const RunOptions *run, double seconds) {
    for (double end = clock_seconds() + seconds; clock_seconds() < end && !caller->interruption;)
        if (!replay_next(caller, course, run) && !caller->interruption)
            clock_sleep(LOOK_EVERY);
}
