#include "store/policies.h"

#include "course/dates.h"
#include "store/query.h"

static json_t *describe(const Policy *policy) {
    json_t *text = json_object();
    json_put_text(text, "timezone", policy->timezone);
    json_put_integer(text, "due", policy->due);
    json_put_integer(text, "closes", policy->closes);
    json_put_integer(text, "grace", policy->grace);
    json_put_bool(text, "of_maximum", policy->of_maximum);
    json_put_bool(text, "by_commit", policy->by_commit);
    json_put_integer(text, "late_days", policy->late_days);
    json_put_integer(text, "late_days_here", policy->late_days_here);
    json_put_bool(text, "best_attempt", policy->best_attempt);
    VEC_EACH (step, &policy->scale)
        json_array_append_new(
            json_put_array(text, "scale"),
            json_pack("[iIf]", step->up_to.days, (json_int_t)step->up_to.seconds, step->share));
    VEC_EACH (item, &policy->rubric)
        json_array_append_new(json_put_array(text, "rubric"),
                              json_pack("[of]", json_text(item->name), item->points));
    VEC_EACH (section, &policy->sections)
        json_array_append_new(json_put_array(text, "sections"),
                              json_pack("[oII]", json_text(section->name), (json_int_t)section->due,
                                        (json_int_t)section->closes));
    return text;
}

bool policy_store(Store *store, int64_t pass, const Policy *policy, Error *error) {
    SCOPED(json_dispose) json_t *text = describe(policy);
    Query query =
        query_start(store, "UPDATE passes SET policy = ?1 WHERE number = ?2 AND policy IS NOT ?1");
    query_json(&query, text);
    query_integer(&query, pass);
    return query_finish(&query, error);
}

// `*out` is NULL if no pass has one.
static bool read_last(json_t **out, Store *store, const char *task, Error *error) {
    Query query = query_start(store, "SELECT policy FROM passes WHERE task = ? AND policy IS NOT "
                                     "NULL ORDER BY number DESC LIMIT 1");
    query_text(&query, task);
    *out = query_next(&query) ? query_get_json(&query, 0) : NULL;
    return query_finish(&query, error);
}

static double number_at(const json_t *list, size_t index) {
    return json_number_value(json_array_get(list, index));
}

static void read_policy(Policy *out, Arena *arena, const Course *course, const json_t *text) {
    const char *zone = json_get_text(text, "timezone");
    *out = (Policy){.timezone = zone ? arena_strdup(arena, zone) : course->timezone,
                    .due = json_get_integer(text, "due"),
                    .closes = json_get_integer(text, "closes"),
                    .grace = json_get_integer(text, "grace"),
                    .of_maximum = json_get_bool(text, "of_maximum"),
                    .by_commit = json_get_bool(text, "by_commit"),
                    .late_days = (int)json_get_integer(text, "late_days"),
                    .late_days_here = (int)json_get_integer(text, "late_days_here"),
                    .best_attempt = json_get_bool(text, "best_attempt")};
    date_keep_zone(arena, out->timezone);
    size_t index;
    const json_t *entry;
    json_array_foreach (json_object_get(text, "scale"), index, entry)
        *VEC_ADD(arena, &out->scale) = (LateStep){
            {(int)number_at(entry, 0), (int64_t)number_at(entry, 1)}, number_at(entry, 2)};
    json_array_foreach (json_object_get(text, "sections"), index, entry) {
        const char *name = json_string_value(json_array_get(entry, 0));
        *VEC_ADD(arena, &out->sections) = (SectionDates){arena_strdup(arena, name ? name : ""),
                                                         .due = (int64_t)number_at(entry, 1),
                                                         .closes = (int64_t)number_at(entry, 2)};
    }
    json_array_foreach (json_object_get(text, "rubric"), index, entry) {
        const char *name = json_string_value(json_array_get(entry, 0));
        *VEC_ADD(arena, &out->rubric) =
            (RubricItem){arena_strdup(arena, name ? name : ""), number_at(entry, 1)};
    }
}

bool policy_recall(Policy *out, Arena *arena, Store *store, const Course *course, const char *task,
                   Error *error) {
    SCOPED(json_dispose) json_t *text = NULL;
    if (!read_last(&text, store, task, error))
        return false;
    read_policy(out, arena, course, text);
    return true;
}

bool policy_recall_last_set(Policy *out, Arena *arena, Store *store, const Course *course,
                            const char *task, Error *error) {
    Query query = query_start(
        store,
        "SELECT policy FROM passes WHERE task = ? AND policy IS NOT NULL ORDER BY number DESC");
    query_text(&query, task);
    *out = (Policy){0};
    while (policy_is_blank(out) && query_next(&query)) {
        SCOPED(json_dispose) json_t *text = query_get_json(&query, 0);
        read_policy(out, arena, course, text);
    }
    return query_finish(&query, error);
}

static bool bears_on_scores(const json_t *policy) {
    size_t index;
    const json_t *section;
    json_array_foreach (json_object_get(policy, "sections"), index, section)
        if (number_at(section, 2) > 0)
            return true;
    return json_object_get(policy, "scale") || json_object_get(policy, "rubric") ||
           json_get_bool(policy, "best_attempt") || json_get_integer(policy, "closes");
}

bool policy_compare(PolicyChange *out, Store *store, const Course *course, const char *task,
                    Error *error) {
    Policy policy = course_policy(course, task);
    SCOPED(json_dispose) json_t *stored = NULL;
    SCOPED(json_dispose) json_t *present = describe(&policy);
    if (!read_last(&stored, store, task, error))
        return false;
    SCOPED(buf_dispose) Buf before = {0};
    SCOPED(buf_dispose) Buf now = {0};
    if (stored)
        json_write(&before, stored, JSON_COMPACT);
    json_write(&now, present, JSON_COMPACT);
    *out = string_equal(buf_text(&before), buf_text(&now))       ? POLICY_SAME
           : bears_on_scores(stored) || bears_on_scores(present) ? POLICY_CHANGES_SCORES
           : stored                                              ? POLICY_CHANGES_DATES
                                                                 : POLICY_SAME;
    return true;
}
