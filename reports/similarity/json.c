#include "similarity/output.h"

#include "base/vec.h"
#include "similarity/passages.h"

static const char *const STATES[] = {[WORK_COMPARED] = "compared",
                                     [WORK_TOO_SHORT] = "too_short",
                                     [WORK_NO_ANSWER] = "no_answer",
                                     [WORK_UNREADABLE] = "unreadable"};
static const char *const SIDES[] = {"first", "second"};

json_t *work_to_json(const OwnWork *work) {
    json_t *object = json_object();
    json_put_text(object, "id", work->id);
    json_put_text(object, "name", work->name);
    json_put_text(object, "team", work->team);
    json_put_bool(object, "in_class", !work_is_outsider(work));
    json_t *members = json_put_array(object, "members");
    VEC_EACH (member, &work->members)
        json_array_append_new(members, json_text(*member));
    json_put_text(object, "snapshot", work->snapshot.hex[0] ? work->snapshot.hex : NULL);
    return object;
}

static json_t *passage_to_json(const Passage *passage) {
    json_t *object = json_object();
    json_put_integer(object, "tokens", (int64_t)passage->tokens);
    for (int side = 0; side < 2; side++) {
        const TextSpan *span = &passage->sides[side];
        json_object_set_new(object, SIDES[side],
                            json_pack("{sosisi}", "file", json_text(span->first.file), "from",
                                      span->first.line, "to", span->last.line));
    }
    return object;
}

static bool add_pair(json_t *pairs, const Ranking *ranking, const Pair *pair, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Alignment alignment;
    if (!alignment_find(&alignment, &arena, ranking, pair, error))
        return false;
    json_t *object = json_object();
    json_put_integer(object, "percent", pair->percent);
    for (int side = 0; side < 2; side++)
        json_object_set_new(object, SIDES[side],
                            json_pack("{sosi}", "id", json_text(pair->works[side]->id), "percent",
                                      pair->percents[side]));
    json_put_integer(object, "fingerprints", (int64_t)pair->prints);
    json_put_bool(object, "identical", pair->identical);
    json_object_set_new(object, "group",
                        pair->group ? json_integer((json_int_t)pair->group) : json_null());
    json_t *passages = json_put_array(object, "passages");
    VEC_EACH (passage, &alignment.passages)
        json_array_append_new(passages, passage_to_json(passage));
    json_array_append_new(pairs, object);
    return true;
}

static void add_groups(json_t *groups, const Ranking *ranking) {
    VEC_EACH (group, &ranking->groups) {
        json_t *ids = json_array();
        VEC_EACH (work, group)
            json_array_append_new(ids, json_text((*work)->id));
        json_array_append_new(groups, ids);
    }
}

static void add_works(json_t *works, const Corpus *corpus) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC_EACH (work, &corpus->works) {
        json_t *object = work_to_json(work);
        json_put_text(object, "state", STATES[work->state]);
        json_put_text(object, "message", work_caveat(&arena, work));
        json_array_append_new(works, object);
    }
}

bool ranking_to_json(json_t **out, const Ranking *ranking, Error *error) {
    *out = json_object();
    json_put_text(*out, "task", ranking->corpus->task->name);
    json_put_integer(*out, "median_percent", ranking->median_percent);
    json_t *pairs = json_put_array(*out, "pairs");
    VEC_EACH (pair, &ranking->pairs)
        if (!add_pair(pairs, ranking, pair, error))
            return false;
    add_groups(json_put_array(*out, "groups"), ranking);
    add_works(json_put_array(*out, "hand_ins"), ranking->corpus);
    return true;
}
