#include "app/site_queue.h"

#include "app/site/state.h"
#include "base/map.h"
#include "store/polling.h"
#include "store/submissions.h"

#include <stdlib.h>

// As in serve/fairness.c: each owner's newest in the order in which they came, and then the others.
static void number_places(WaitingList *list, Arena *arena) {
    SCOPED(map_dispose) Map newest = {0};
    const char **owners = arena_alloc(arena, (list->count + 1) * sizeof *owners);
    size_t place = 0;
    for (size_t i = 0; i < list->count; i++) {
        const Submission *each = &list->items[i].submission;
        owners[i] = arena_format(arena, "%d%s/%s", each->is_trial, each->task,
                                 each->team ? each->team : each->student);
        map_put(&newest, owners[i], i + 1);
    }
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].submission.state == SUBMISSION_QUEUED &&
            map_get(&newest, owners[i]) == i + 1)
            list->items[i].place = ++place;
    for (size_t i = list->count; i-- > 0;)
        if (list->items[i].submission.state == SUBMISSION_QUEUED && !list->items[i].place)
            list->items[i].place = ++place;
}

bool site_read_queue(WaitingList *out, Visit *visit, Error *error) {
    Submissions unfinished;
    *out = (WaitingList){0};
    if (!submissions_unfinished(&unfinished, visit->arena, visit->store, error))
        return false;
    VEC_EACH (submission, &unfinished)
        VEC_ADD(visit->arena, out)->submission = *submission;
    number_places(out, visit->arena);
    return true;
}

bool site_count_writes(int64_t *out, Visit *visit, Error *error) {
    return polling_foreign_writes(out, visit->store, error);
}

static int by_number(const void *number, const void *waiting) {
    int64_t left = *(const int64_t *)number, right = ((const Waiting *)waiting)->submission.number;
    return (left > right) - (left < right);
}

const Waiting *waiting_find(const WaitingList *list, int64_t number) {
    return list->count ? bsearch(&number, list->items, list->count, sizeof *list->items, by_number)
                       : NULL;
}
