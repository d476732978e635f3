#include "cli/deciding.h"

#include "base/clock.h"
#include "base/text.h"

enum { SHORTEST_ID = 4 };

static const Option option_commit = {"--commit", NULL, "ID",
                                     "the commit or snapshot, if several came late"};

static bool is_named(const FetchRecord *fetch, const char *id) {
    return !id || (strlen(id) >= SHORTEST_ID &&
                   (string_starts_with(fetch->snapshot, id) ||
                    (fetch->commit && string_starts_with(fetch->commit, id))));
}

static const char *describe(Desk *desk, const FetchRecord *fetch) {
    Arena *arena = &desk->call->arena;
    return arena_format(arena, "%.10s, first seen %s",
                        fetch->commit ? fetch->commit : fetch->snapshot,
                        course_format_time(arena, desk->task->course, fetch->time));
}

static bool is_first_sighting(const FetchRecords *fetches, const FetchRecord *fetch) {
    for (const FetchRecord *other = fetches->items; other < fetch; other++)
        if (string_equal(other->snapshot, fetch->snapshot))
            return false;
    return true;
}

// The newest is not always meant: the student may have pushed again since the outage.
static bool find_work(const FetchRecord **out, Desk *desk, const Member *member, Error *error) {
    Arena *arena = &desk->call->arena;
    const char *id = call_value(desk->call, &option_commit);
    const Schedule *schedule = course_schedule(desk->task->course, desk->task->name);
    int64_t due = schedule->due ? schedule->due : schedule->closes;
    SCOPED(buf_dispose) Buf candidates = {0};
    FetchRecords fetches;
    size_t count = 0;
    *out = NULL;
    if (!records_fetches(&fetches, arena, &desk->store, desk->task->name, member->id, error))
        return false;
    VEC_EACH (fetch, &fetches) {
        if (!fetch->snapshot || !is_named(fetch, id) ||
            (!id && !is_first_sighting(&fetches, fetch)) || (id && *out))
            continue;
        *out = fetch;
        if (fetch->time > due) {
            buf_format(&candidates, "\n  %s", describe(desk, fetch));
            count++;
        }
    }
    if (count > 1)
        return fail_input(error,
                          "several versions came after the due time; choose with --commit ID:%s",
                          buf_text(&candidates));
    return *out ||
           fail_input(error, "%s has been collected from %s; `pargrade show` lists what was",
                      id ? arena_format(arena, "no \"%s\"", text_shown(arena, id)) : "nothing",
                      text_shown(arena, member->id));
}

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(desk_dispose) Desk desk = {0};
    const Member *member;
    const FetchRecord *work;
    Decision decision = {.student = call->operands.items[1], .kind = DECISION_DATE};
    if (!desk_open(&desk, call, true, error) ||
        !find_member(&member, call, &desk.class, decision.student, error) ||
        !desk_read_date(&decision.date, &desk, call->operands.items[2], error) ||
        !find_work(&work, &desk, member, error))
        return false;
    if (decision.date > clock_unix_time())
        return fail_input(error, "%s is still to come; give the time of day at which the work came",
                          course_format_time(&call->arena, desk.task->course, decision.date));
    decision.snapshot = work->snapshot;
    desk_queue(&desk, decision);
    if (!desk_record(status, &desk, error))
        return false;
    printf("The work that was dated is %s.\n", describe(&desk, work));
    return true;
}

const Command command_redate = {
    .name = "redate",
    .operands = "TASK STUDENT DATE",
    .least = 3,
    .most = 3,
    .summary = "say when a student's work was really handed in",
    .description =
        "Settles lateness that is uncertain, for example from the host's log of pushes.\n"
        "The date holds for that work only, and for the whole team.",
    .examples = "pargrade redate derivative 00123 '2026-10-31 19:58' --why 'push log'\n"
                "pargrade redate derivative 00123 '2026-11-01 09:10' --commit 4f2a91c --why 'log'",
    .options = (const Option *const[]){&option_commit, &option_why, &option_who, NULL},
    .run = run,
};
