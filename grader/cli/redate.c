#include "cli/deciding.h"

#include "base/clock.h"
#include "base/text.h"

enum { SHORTEST_ID = 4 };

static const Option option_commit = {"--commit", NULL, "ID",
                                     "the commit or snapshot, if not the newest collected"};

static bool is_named(const FetchRecord *fetch, const char *id) {
    return !id || (strlen(id) >= SHORTEST_ID &&
                   (string_starts_with(fetch->snapshot, id) ||
                    (fetch->commit && string_starts_with(fetch->commit, id))));
}

static bool find_snapshot(const char **out, Desk *desk, const Member *member, Error *error) {
    Arena *arena = &desk->call->arena;
    const char *id = call_value(desk->call, &option_commit);
    FetchRecords fetches;
    *out = NULL;
    if (!records_fetches(&fetches, arena, &desk->store, desk->task->name, member->id, error))
        return false;
    VEC_EACH (fetch, &fetches)
        if (fetch->snapshot && is_named(fetch, id))
            *out = fetch->snapshot;
    return *out ||
           fail_input(error, "%s has been collected from %s; `pargrade show` lists what was",
                      id ? arena_format(arena, "no \"%s\"", text_shown(arena, id)) : "nothing",
                      text_shown(arena, member->id));
}

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(desk_dispose) Desk desk = {0};
    const Member *member;
    Decision decision = {.student = call->operands.items[1], .kind = DECISION_DATE};
    if (!desk_open(&desk, call, true, error) ||
        !find_member(&member, call, &desk.class, decision.student, error) ||
        !desk_read_date(&decision.date, &desk, call->operands.items[2], error) ||
        !find_snapshot(&decision.snapshot, &desk, member, error))
        return false;
    if (decision.date > clock_unix_time())
        return fail_input(error, "%s is still to come; give the time of day at which the work came",
                          course_format_time(&call->arena, desk.task->course, decision.date));
    desk_queue(&desk, decision);
    return desk_record(status, &desk, error);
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
