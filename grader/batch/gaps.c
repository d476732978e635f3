#include "batch/gaps.h"

#include "base/clock.h"
#include "ledger/terms.h"
#include "store/polling.h"

static bool record_gap(Store *store, const Course *course, const char *task, const Member *member,
                       Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    FetchRecords history;
    int64_t looked = 0, moment;
    if (!records_fetches(&history, &arena, store, task, member->id, error))
        return false;
    VEC_EACH (fetch, &history) {
        int64_t time = fetch->last_time > fetch->time ? fetch->last_time : fetch->time;
        looked = time > looked ? time : looked;
    }
    if (!terms_next_moment(&moment, store, course, task, looked, error))
        return false;
    if (!moment || moment >= clock_unix_time())
        return true;
    FetchRecord gap = {
        .location = member->location,
        .time = moment,
        .outcome = "failed",
        .message = arena_format(&arena, GAP_MESSAGE, course_format_time(&arena, course, moment))};
    return store_begin(store, error) && records_add_fetch(store, task, member->id, &gap, error);
}

bool gaps_record(Store *store, const Course *course, const char *task, const Class *class,
                 Error *error) {
    int64_t unfinished;
    if (!polling_is_watched(&unfinished, store, task, error))
        return false;
    VEC_EACH (member, &class->members)
        if (unfinished && member->repo[0] && !record_gap(store, course, task, member, error))
            return false;
    return store_commit(store, error);
}
