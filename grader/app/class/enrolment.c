#include "app/class/enrolment.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "download/import.h"
#include "roster/identity.h"
#include "source/fetch.h"
#include "store/downloads.h"

#include <string.h>

enum { NAMED_LEAVERS = 5 };

const char *enrolment_repo_at(Arena *arena, const char *location, const char *roster,
                              const char *root) {
    if (string_starts_with(location, FROM_COURSE))
        return path_join(arena, root, location + strlen(FROM_COURSE));
    if (string_starts_with(location, "./"))
        return path_join(arena, path_folder(arena, roster), location + strlen("./"));
    return location;
}

static RosterPatterns patterns_for(const Task *task) {
    Whereabouts where = course_whereabouts(task->course, task->name);
    return (RosterPatterns){{where.repo.text, where.repo.place},
                            {where.folder.text, where.folder.place},
                            task->name,
                            task->course->root,
                            .teams = {where.teams.text, where.teams.place}};
}

void enrolment_notify_of_groups(const Action *action, const Roster *roster) {
    notify(action->notices,
           "the groups in the roster's column \"%s\" are not taken as teams, as none shares a "
           "hand-in; `teams` in course.yaml settles it",
           roster->doubtful_teams);
}

// A stray full stop, or an accent that is typed in another way, splits a team.
static void notify_of_similar_teams(const Action *action, const Roster *roster) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(map_dispose) Map places = {0};
    VEC_EACH (student, &roster->students) {
        const char *folded = name_letters(&arena, student->team ? student->team : "");
        size_t place = map_get(&places, folded);
        const char *other = place ? roster->students.items[place - 1].team : NULL;
        if (!folded[0] || string_equal(other, student->team))
            continue;
        if (other)
            notify(action->notices,
                   "\"%s\" and \"%s\" are two teams; if they are one, spell them alike",
                   text_shown(&arena, other), text_shown(&arena, student->team));
        map_put(&places, folded, (size_t)(student - roster->students.items) + 1);
    }
}

static void notify_of_roster(const Action *action, const Roster *roster) {
    SCOPED(buf_dispose) Buf rows = {0};
    strings_join(&rows, &roster->left_out, ", ");
    if (rows.size)
        notify(action->notices, "left out of the roster, as no students: %s", buf_text(&rows));
    action_notify_of_students(action,
                              "no repository yet, as the roster lacks a value for the pattern",
                              &roster->unplaced);
}

bool enrolment_load(Roster *out, const Action *action, const char *path, bool for_download,
                    Error *error) {
    RosterPatterns patterns = patterns_for(action->task);
    patterns.no_repositories = for_download;
    patterns.repositories_optional = action->is_served;
    patterns.may_be_empty =
        action->task->course->lti && string_equal(path_name(path), PLATFORM_ROSTER);
    if (for_download)
        patterns.repo.text = NULL;
    if (!roster_load(out, action->arena, path, &patterns, error))
        return false;
    notify_of_roster(action, out);
    notify_of_similar_teams(action, out);
    if (out->doubtful_teams && !for_download)
        enrolment_notify_of_groups(action, out);
    return true;
}

// A roster that is a link stays one: its relative paths start beside the link.
const char *enrolment_path(Arena *arena, const char *path) {
    const char *folder = path_resolve(arena, path_join(arena, path_folder(arena, path), "."));
    return folder ? path_join(arena, folder, path_name(path)) : path;
}

// A slip in a section's name would give its students the task's dates. A platform's roster is empty
// at first.
bool enrolment_check_sections(const Task *task, const Class *class, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Policy policy = course_policy(task->course, task->name);
    VEC_EACH (section, &policy.sections) {
        bool is_used = !class->members.count;
        VEC_EACH (member, &class->members)
            is_used = is_used || policy_section(&policy, member->section) == section;
        if (!is_used)
            return fail_input(
                error,
                "course.yaml gives section \"%s\" its own dates for %s, but no student has "
                "that in the roster's column \"section\"; mend the one or the other",
                text_shown(&arena, section->name), task->name);
    }
    return true;
}

bool enrolment_read(Class *out, const Action *action, const char *path, Error *error) {
    const Task *task = action->task;
    Arena *arena = action->arena;
    Roster roster = {0};
    if (!enrolment_load(&roster, action, path, false, error))
        return false;
    *out = (Class){.roster_path = enrolment_path(arena, path), .course_path = task->course->root};
    VEC_EACH (student, &roster.students)
        *VEC_ADD(arena, &out->members) =
            (Member){.id = student->id,
                     .name = student->name,
                     .folder = student->folder,
                     .location = source_location_shown(arena, student->portable_repo),
                     .repo = student->repo,
                     .team = student->team,
                     .section = student->section,
                     .logins = student_logins(arena, student)};
    return enrolment_check_sections(task, out, error);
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

const char *enrolment_remembered_path(Arena *arena, const Class *stored, const Task *task) {
    return stored->roster_path && stored->roster_path[0]
               ? follow_move(arena, stored, task->course->root)
               : NULL;
}

static void take_as_last_read(Class *out, const Action *action, const Class *stored,
                              const char *path) {
    const char *root = action->task->course->root;
    notify(action->notices, "%s is gone, so the class is taken as it last read", path);
    *out = (Class){.roster_path = path, .course_path = root, .members = stored->members};
    VEC_EACH (member, &out->members)
        member->repo = enrolment_repo_at(action->arena, member->location, path, root);
}

// A roster for another section, or one that was saved in part, would drop students unnoticed.
void enrolment_notify_of_leavers(const Action *action, const Class *before, const Class *now) {
    SCOPED(map_dispose) Map ids = {0};
    SCOPED(buf_dispose) Buf named = {0};
    size_t count = 0;
    VEC_EACH (member, &now->members)
        map_put(&ids, member->id, true);
    VEC_EACH (member, &before->members)
        if (!map_get(&ids, member->id) && count++ < NAMED_LEAVERS)
            buf_format(&named, "%s%s", named.size ? ", " : "",
                       text_shown(action->arena, member->id));
    if (count)
        notify(action->notices, "%zu student%s left the roster (%s%s); their records are kept",
               count, text_plural(count), buf_text(&named), count > NAMED_LEAVERS ? ", ..." : "");
}

bool enrolment_recall(Class *class, const Action *action, Store *store, bool leaves_download,
                      Error *error) {
    const Task *task = action->task;
    Class stored;
    DownloadPaths paths;
    if (!records_class(&stored, action->arena, store, task->name, error) ||
        !downloads_recall(&paths, action->arena, store, task->name, error))
        return false;
    if (paths.path && !leaves_download)
        return fail_input(error,
                          "%s is graded from a download, so no repository is looked at; go back to "
                          "them with `pargrade grade %s --from git`",
                          task->name, task->name);
    const char *path = enrolment_remembered_path(action->arena, &stored, task);
    // A class that was last read with a download has no repositories to fall back on.
    if (!class->roster_path && (!path || (paths.path && !fs_exists(path))))
        return fail_input(error,
                          "%s has no roster yet; give one with --roster FILE, a CSV with the "
                          "columns id,name,repo, or a download with --from PATH",
                          task->name);
    if (!class->roster_path) {
        if (!fs_exists(path))
            take_as_last_read(class, action, &stored, path);
        else if (!enrolment_read(class, action, path, error))
            return false;
    }
    enrolment_notify_of_leavers(action, &stored, class);
    return true;
}

bool enrolment_list_ids(Strings *out, Action *action, bool needs_repository, Error *error) {
    SCOPED(map_dispose) Map seen = {0};
    VEC_EACH (task, &action->course->task_names) {
        Class class;
        if (!records_class(&class, action->arena, &action->store, *task, error))
            return false;
        VEC_EACH (member, &class.members) {
            if ((needs_repository && !member->location[0]) || map_get(&seen, member->id))
                continue;
            *VEC_ADD(action->arena, out) = member->id;
            map_put(&seen, member->id, true);
        }
    }
    return true;
}

Roster roster_of_class(Arena *arena, const Class *stored) {
    Roster roster = {0};
    VEC_EACH (member, &stored->members) {
        bool named = !member->team && string_starts_with(member->location, DOWNLOAD_LOCATION ":");
        Student *student = VEC_ADD(arena, &roster.students);
        *student = (Student){member->id,
                             member->name,
                             .folder = member->folder,
                             .team = member->team,
                             .section = member->section,
                             .download = named ? strchr(member->location, ':') + 1 : ""};
        *VEC_ADD(arena, &student->keys) = member->id;
    }
    return roster;
}

bool worksheet_load(Roster *out, Arena *arena, const char *path, Error *error) {
    return roster_load(out, arena, path, &(RosterPatterns){.no_repositories = true}, error) &&
           (out->is_worksheet ||
            fail_input(error,
                       "%s is not a Moodle grading worksheet in English or German; get one from "
                       "the assignment's submissions, with \"Download grading worksheet\"",
                       path));
}
