#include "app/class/namesakes.h"

#include "app/class/enrolment.h"
#include "base/map.h"
#include "base/path.h"
#include "download/import.h"
#include "plan/task_record.h"
#include "source/location.h"
#include "source/push.h"

#include <glib.h>
#include <string.h>

// One text for all the ways to spell a place; NULL if it is nobody's own.
static const char *place_key(Arena *arena, const Task *task, const char *roster, const char *place,
                             const char *folder) {
    if (!place[0] || string_equal(place, DOWNLOAD_LOCATION))
        return NULL;
    place = enrolment_repo_at(arena, place, roster ? roster : "", task->course->root);
    const char *key = source_repository_key(arena, place);
    return arena_format(arena, "%s\n%s",
                        key ? key : path_resolve(arena, location_parse(arena, place).path), folder);
}

// A spreadsheet drops leading zeros, and people change an address's case.
static const char *id_key(Arena *arena, const char *id) {
    char *folded = g_utf8_casefold(id + strspn(id, "0"), -1);
    const char *key = arena_strdup(arena, folded);
    g_free(folded);
    return key;
}

// A team's repository outlasts its members, so there the name must be the same too.
static const FormerStudent *former_self(const FormerStudents *formers, size_t by_id,
                                        size_t by_place, const Member *member) {
    const FormerStudent *there = by_place ? &formers->items[by_place - 1] : NULL;
    if (there && member->team && !(member->name[0] && string_equal(there->name, member->name)))
        by_place = 0;
    return by_id || by_place ? &formers->items[(by_id > by_place ? by_id : by_place) - 1] : NULL;
}

static bool find_students(Namesakes *out, Arena *arena, const GradedTask *graded, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    SCOPED(map_dispose) Map former_ids = {0};
    SCOPED(map_dispose) Map former_places = {0};
    SCOPED(map_dispose) Map firsts = {0};
    SCOPED(map_dispose) Map rivals = {0};
    const Member *members = graded->class.members.items;
    const char *roster = enrolment_remembered_path(&scratch, &graded->class, graded->task);
    FormerStudents formers;
    Strings places = {0};
    if (!names_former_students(&formers, arena, graded->store, graded->task->name, error))
        return false;
    for (size_t i = 0; i < formers.count; i++) {
        const char *place = place_key(&scratch, graded->task, roster, formers.items[i].location,
                                      formers.items[i].folder);
        map_put(&former_ids, id_key(&scratch, formers.items[i].id), i + 1);
        if (place)
            map_put(&former_places, place, i + 1);
    }
    for (size_t i = 0; i < graded->class.members.count; i++) {
        const char *place = *VEC_ADD(&scratch, &places) =
            place_key(&scratch, graded->task, roster, members[i].location, members[i].folder);
        size_t first = map_get(&firsts, place);
        if (place && !first)
            map_put(&firsts, place, i + 1);
        else if (place && !string_equal(members[first - 1].team, members[i].team))
            map_put(&rivals, place, i + 1);
    }
    for (size_t i = 0; i < graded->class.members.count; i++) {
        const Member *member = &members[i];
        size_t first = map_get(&firsts, places.items[i]), rival = map_get(&rivals, places.items[i]);
        bool is_first =
            rival && (first == i + 1 || string_equal(members[first - 1].team, member->team));
        Namesake namesake = {member->id, rival ? members[(is_first ? rival : first) - 1].id : NULL,
                             formers.count
                                 ? former_self(&formers,
                                               map_get(&former_ids, id_key(&scratch, member->id)),
                                               map_get(&former_places, places.items[i]), member)
                                 : NULL};
        bool are_two = false;
        if (namesake.former &&
            !names_side_by_side(&are_two, graded->store, member->id, namesake.former->id, error))
            return false;
        namesake.former = are_two ? NULL : namesake.former;
        if (namesake.shares_with || namesake.former)
            *VEC_ADD(arena, &out->students) = namesake;
    }
    return true;
}

static bool find_task(const char **out, Arena *arena, const GradedTask *graded, Error *error) {
    const Task *task = graded->task;
    EarlierNames earlier;
    if (!names_earlier_tasks(&earlier, arena, graded->store, task->name, error))
        return false;
    VEC_EACH (other, &earlier) {
        bool alike = false;
        if (!strings_contain(&task->course->task_names, other->name) &&
            !task_record_resembles(&alike, graded->store, other->last_pass, other->name,
                                   graded->class.pass, error))
            return false;
        if (alike && !*out)
            *out = other->name;
    }
    return true;
}

bool namesakes_find(Namesakes *out, Arena *arena, const GradedTask *graded, Error *error) {
    *out = (Namesakes){0};
    return find_students(out, arena, graded, error) &&
           find_task(&out->former_task, arena, graded, error);
}

bool namesakes_describe(Circumstances *out, const Namesakes *namesakes, const GradedTask *graded,
                        const Member *member, Error *error) {
    VEC_EACH (namesake, &namesakes->students) {
        if (!string_equal(namesake->id, member->id))
            continue;
        out->shares_with = namesake->shares_with;
        out->former_name = namesake->former ? namesake->former->id : NULL;
        out->former_has_decisions = namesake->former && namesake->former->has_decisions;
    }
    if (!namesakes->former_task || out->former_name)
        return true;
    bool read = names_find_history(&out->former_is_task, &out->former_has_decisions, graded->store,
                                   namesakes->former_task, member->id, error);
    out->former_name = out->former_is_task ? namesakes->former_task : NULL;
    return read;
}
