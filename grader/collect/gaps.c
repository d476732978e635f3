#include "collect/gaps.h"

#include "base/clock.h"
#include "grades/moments.h"
#include "store/decisions.h"
#include "store/polling.h"

bool gaps_list(Gaps *out, Store *store, const char *task, int64_t after, int64_t until,
               Error *error) {
    Policy policy = course_policy(out->course, task);
    Decisions decisions;
    if (!decisions_of(&decisions, out->arena, store, task, NULL, error))
        return false;
    for (int64_t moment = after;
         (moment = moment_after(&policy, &decisions, moment)) && moment <= until;)
        *VEC_ADD(out->arena, &out->moments) = moment;
    return true;
}

bool gaps_first_missed(FetchRecord *out, const Gaps *gaps, int64_t looked) {
    VEC_EACH (moment, &gaps->moments) {
        if (*moment <= looked)
            continue;
        const char *when = course_format_time(gaps->arena, gaps->course, *moment);
        *out = (FetchRecord){
            .time = *moment,
            .outcome = FETCH_FAILED,
            .message =
                arena_format(gaps->arena, "pargrade was not watching this repository at %s", when)};
        return true;
    }
    return false;
}

static bool record_gap(Store *store, const Gaps *gaps, const char *task, const Member *member,
                       Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    FetchRecords history;
    FetchRecord gap;
    int64_t looked = 0;
    if (!records_fetches(&history, &arena, store, task, member->id, error))
        return false;
    VEC_EACH (fetch, &history)
        looked = fetch_last_look(fetch) > looked ? fetch_last_look(fetch) : looked;
    if (!gaps_first_missed(&gap, gaps, looked))
        return true;
    gap.location = member->location;
    return store_begin(store, error) && records_add_fetch(store, task, member->id, &gap, error);
}

bool gaps_record(Store *store, const Course *course, const char *task, const Class *class,
                 Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Gaps gaps = {.arena = &arena, .course = course};
    int64_t unfinished;
    if (!polling_is_watched(&unfinished, store, task, error) ||
        (unfinished && !gaps_list(&gaps, store, task, 0, clock_unix_time() - 1, error)))
        return false;
    VEC_EACH (member, &class->members)
        if (gaps.moments.count && member->repo[0] && !record_gap(store, &gaps, task, member, error))
            return false;
    return store_commit(store, error);
}
