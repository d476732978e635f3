#include "cli/column.h"

#include "grades/terms.h"
#include "grades/total.h"

static void gather_members(Column *column) {
    SCOPED(json_dispose) json_t *seen = json_object();
    VEC_EACH (graded, &column->tasks) {
        json_t *places = json_object();
        json_array_append_new(column->places, places);
        VEC_EACH (member, &graded->class.members) {
            json_put_integer(places, member->id, member - graded->class.members.items);
            if (!json_get_bool(seen, member->id))
                *VEC_ADD(&column->call->arena, &column->class.members) = *member;
            json_put_bool(seen, member->id, true);
        }
    }
}

bool column_open(Column *out, Call *call, Error *error) {
    Strings names = {0};
    *out = (Column){.call = call, .name = call->operands.items[0], .places = json_array()};
    if (!open_course(&out->course, call, false, error))
        return false;
    out->total = totals_find(&out->course->totals, out->name);
    for (size_t i = 0; i < (out->total ? out->total->weights.count : 1); i++)
        strings_add(&call->arena, &names,
                    out->total ? out->total->weights.items[i].task : out->name);
    if (!open_graded_tasks(&out->tasks, &out->store, call, out->course, &names, error))
        return false;
    const Task *first = out->tasks.items[0].task;
    Policy policy = course_policy(out->course, first->name);
    out->title = out->total ? NULL : first->title;
    out->max_score =
        out->total ? out->total->max_score : first->max_score + policy_rubric_points(&policy);
    gather_members(out);
    VEC_EACH (graded, &out->tasks)
        if (!remark_on_changed_policy(&out->status, &out->store, graded->task, error))
            return false;
    return true;
}

void column_dispose(Column *column) {
    json_decref(column->places);
    store_dispose(&column->store);
}

// A student who joined the course after a task can be excused from it all the same.
static bool read_part(json_t **out, Column *column, size_t index, const char *id, Error *error) {
    const GradedTask *graded = &column->tasks.items[index];
    const json_t *place = json_object_get(json_array_get(column->places, index), id);
    if (place)
        return read_shown_result(out, column->call, &column->store, graded->task, &graded->class,
                                 &graded->class.members.items[json_integer_value(place)], error);
    SCOPED(arena_dispose) Arena arena = {0};
    Terms terms = {&arena, &column->store, column->course, graded->task->name, .student = id};
    if (!terms_complete(&terms, error))
        return false;
    *out = terms_last(&terms, DECISION_EXCUSAL, NULL) ? json_pack("{sb}", "excused", true) : NULL;
    return true;
}

bool column_result(json_t **out, Column *column, const Member *member, Error *error) {
    if (!column->total)
        return read_part(out, column, 0, member->id, error);
    SCOPED(arena_dispose) Arena arena = {0};
    json_t **parts = arena_alloc(&arena, column->tasks.count * sizeof(json_t *));
    bool read = true;
    for (size_t i = 0; read && i < column->tasks.count; i++)
        read = read_part(&parts[i], column, i, member->id, error);
    if (read) {
        *out = json_object();
        json_put_text(*out, "id", member->id);
        json_put_text(*out, "name", member->name);
        json_object_update_new(*out, total_result(column->total, parts));
    }
    for (size_t i = 0; i < column->tasks.count; i++)
        json_decref(parts[i]);
    return read;
}
