#include "cli/enrolment.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "roster/roster.h"
#include "source/fetch.h"

#include <string.h>

enum { NAMED_LEAVERS = 5 };

static bool is_from_roster(const char *location) {
    return string_starts_with(location, "./");
}

bool enrolment_read(Class *out, Call *call, const Course *course, const char *path, Error *error) {
    Arena *arena = &call->arena;
    Roster roster = {0};
    if (!roster_load(&roster, arena, path, error))
        return false;
    // A roster that is a link stays one: its relative paths start beside the link.
    const char *folder = path_resolve(arena, path_join(arena, path_folder(arena, path), "."));
    *out = (Class){.roster_path = folder ? path_join(arena, folder, path_name(path)) : path,
                   .course_path = course->root};
    VEC_EACH (student, &roster)
        *VEC_ADD(arena, &out->members) =
            (Member){student->id, student->name, student->folder,
                     source_location_shown(arena, student->portable_repo), student->repo};
    return true;
}

// A roster inside the course moves with it. One outside stays, unless it is gone from there and
// lies in the same place beside the course.
static const char *follow_move(Arena *arena, const Class *stored, const char *root) {
    const char *from = stored->course_path, *roster = stored->roster_path;
    bool inside = path_is_under(roster, from);
    while (!path_is_under(roster, from) && strlen(from) > 1) {
        from = path_folder(arena, from);
        root = path_folder(arena, root);
    }
    const char *rest = roster + strlen(from);
    const char *moved = path_join(arena, root, rest + strspn(rest, "/"));
    return inside || (!fs_is_file(roster) && fs_is_file(moved)) ? moved : roster;
}

static void take_as_last_read(Class *out, Arena *arena, const Class *stored, const char *path,
                              const char *root) {
    remark("%s is gone, so the class is taken as it last read", path);
    *out = (Class){.roster_path = path, .course_path = root, .members = stored->members};
    VEC_EACH (member, &out->members)
        member->repo = is_from_roster(member->location)
                           ? path_join(arena, path_folder(arena, path), member->location + 2)
                           : member->location;
}

// A roster for another section, or one that was saved in part, would drop students unnoticed.
static void remark_on_leavers(Arena *arena, const Class *before, const Class *now) {
    SCOPED(json_dispose) json_t *ids = json_object();
    SCOPED(buf_dispose) Buf named = {0};
    size_t count = 0;
    VEC_EACH (member, &now->members)
        json_put_bool(ids, member->id, true);
    VEC_EACH (member, &before->members)
        if (!json_get_bool(ids, member->id) && count++ < NAMED_LEAVERS)
            buf_format(&named, "%s%s", named.size ? ", " : "", text_shown(arena, member->id));
    if (count)
        remark("%zu student%s left the roster (%s%s); their records are kept", count,
               text_plural(count), buf_text(&named), count > NAMED_LEAVERS ? ", ..." : "");
}

bool enrolment_recall(Class *class, Call *call, Store *store, const Task *task, Error *error) {
    Class stored;
    if (!records_class(&stored, &call->arena, store, task->name, error))
        return false;
    if (!class->roster_path && !stored.roster_path)
        return fail_input(error,
                          "%s has no roster yet; give one with --roster FILE, a CSV with the "
                          "columns id,name,repo",
                          task->name);
    if (!class->roster_path) {
        const char *path = follow_move(&call->arena, &stored, task->course->root);
        if (!fs_exists(path))
            take_as_last_read(class, &call->arena, &stored, path, task->course->root);
        else if (!enrolment_read(class, call, task->course, path, error))
            return false;
    }
    remark_on_leavers(&call->arena, &stored, class);
    return true;
}
