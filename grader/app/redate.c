// Staff's word on when work was handed in.
#include "app/class/deciding.h"

#include "base/clock.h"
#include "base/text.h"
#include "course/dates.h"

enum { SHORTEST_ID = 4 };

static bool is_named(const FetchRecord *fetch, const char *id) {
    return !id || (strlen(id) >= SHORTEST_ID &&
                   (string_starts_with(fetch->snapshot, id) ||
                    (fetch->commit && string_starts_with(fetch->commit, id))));
}

static const char *describe(const Action *action, const FetchRecord *fetch) {
    Arena *arena = action->arena;
    return arena_format(arena, "%.10s, first seen %s",
                        fetch->commit ? fetch->commit : fetch->snapshot,
                        course_format_time(arena, action->task->course, fetch->time));
}

static bool is_first_sighting(const FetchRecords *fetches, const FetchRecord *fetch) {
    for (const FetchRecord *other = fetches->items; other < fetch; other++)
        if (string_equal(other->snapshot, fetch->snapshot))
            return false;
    return true;
}

// The newest is not always meant: the student may have pushed again since the outage.
static bool find_work(const FetchRecord **out, const Deciding *deciding, const Member *member,
                      const char *id, Error *error) {
    Action *action = deciding->action;
    Arena *arena = action->arena;
    Policy policy = present_policy(action->task, &deciding->graded.class, member->id);
    int64_t due = policy.due ? policy.due : policy.closes;
    SCOPED(buf_dispose) Buf candidates = {0};
    FetchRecords fetches;
    size_t count = 0;
    *out = NULL;
    if (!records_fetches(&fetches, arena, &action->store, action->task->name, member->id, error))
        return false;
    VEC_EACH (fetch, &fetches) {
        if (!fetch->snapshot || !is_named(fetch, id) ||
            (!id && !is_first_sighting(&fetches, fetch)) || (id && *out))
            continue;
        *out = fetch;
        if (fetch->time > due) {
            buf_format(&candidates, "\n  %s", describe(action, fetch));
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

bool app_redate(Decided *out, const char **work, Caller *caller, const DecisionOptions *options,
                const char *date, const char *commit, Error *error) {
    ACTION(action, caller);
    Deciding deciding;
    const Member *member;
    const FetchRecord *fetch;
    Decision decision = {.kind = DECISION_DATE};
    if (!deciding_open(&deciding, &action, options, error) ||
        !class_find_member(&member, &deciding.graded.class, deciding.options->students.items[0],
                           error) ||
        !date_parse(&decision.date, date, action.course->timezone, DAY_END, error) ||
        !find_work(&fetch, &deciding, member, commit, error))
        return false;
    if (decision.date > clock_unix_time())
        return fail_input(error, "%s is still to come; give the time of day at which the work came",
                          course_format_time(action.arena, action.course, decision.date));
    decision.student = member->id;
    decision.snapshot = fetch->snapshot;
    *work = describe(&action, fetch);
    deciding_queue(&deciding, decision);
    return deciding_record(out, &deciding, error);
}
