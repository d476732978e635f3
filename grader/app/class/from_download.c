#include "app/class/from_download.h"

#include "app/class/enrolment.h"
#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "course/dates.h"
#include "roster/identity.h"

static bool take_path(const char **path, const Action *action, const char *option,
                      const char *given, Error *error) {
    if (!given) {
        *path = *path ? path_join(action->arena, action->course->root, *path) : NULL;
        return true;
    }
    *path = given[0] ? path_resolve(action->arena, action_find_path(action, given)) : NULL;
    return *path || fail_input(error, "%s %s: there is no such file or folder", option,
                               text_shown(action->arena, given));
}

bool from_download_choose(FromDownload *out, Action *action, const GradeOptions *options,
                          Error *error) {
    Store *store = &action->runner.stores[SCOPE_COURSE];
    const Course *course = action->course;
    const char *given = options->from;
    bool dates = options->worksheet || options->downloaded;
    *out = (FromDownload){.action = action,
                          .options = options,
                          .stored_only = options->no_fetch,
                          .import = {course, action->task->name, store, .roster = &out->roster}};
    DownloadPaths *paths = &out->paths;
    if (out->stored_only && (given || dates))
        return fail_input(error, "--no-fetch reads no download; leave it out");
    if (!string_equal(given, "git") &&
        (!downloads_recall(paths, action->arena, store, action->task->name, error) ||
         !take_path(&paths->path, action, "--from", given, error) ||
         !take_path(&paths->worksheet, action, "--worksheet", options->worksheet, error)))
        return false;
    if (paths->path && path_is_under(course->root, paths->path))
        return fail_input(error, "%s holds the course itself; give the folder of the hand-ins",
                          paths->path);
    return paths->path || !dates ||
           fail_input(error, "--worksheet and --downloaded are about a download; add --from PATH");
}

static bool read_downloaded(int64_t *out, const char *text, const Course *course, Error *error) {
    int64_t now = clock_unix_time(), start;
    *out = string_equal(text, "now") ? now : 0;
    if (!text || *out)
        return true;
    if (!date_parse(&start, text, course->timezone, DAY_START, error) ||
        !date_parse(out, text, course->timezone, DAY_END, error))
        return fail_within(error, "--downloaded");
    *out = *out < now ? *out : now;
    return start <= now || fail_input(error, "--downloaded: %s has not come yet", text);
}

// The path is "" for a class that downloads alone have made.
static bool read_roster(FromDownload *from, const char **path, const Class *stored, Error *error) {
    Arena *arena = from->action->arena;
    const char *given = from->options->roster;
    *path = given ? enrolment_path(arena, action_find_path(from->action, given))
                  : enrolment_remembered_path(arena, stored, from->action->task);
    if (!*path)
        *path = from->paths.worksheet ? from->paths.worksheet : "";
    if (given || fs_exists(*path))
        return enrolment_load(&from->roster, from->action, *path, true, error);
    if (**path)
        notify(from->action->notices, "%s is gone, so the class is taken as it last read", *path);
    from->roster = roster_of_class(arena, stored);
    return true;
}

static bool read_worksheet(const Roster **out, FromDownload *from, Error *error) {
    const char *path = from->paths.worksheet;
    *out = from->roster.is_worksheet ? &from->roster : NULL;
    // A worksheet that is given as the roster is newer than one that is remembered.
    if (*out && from->options->roster && !from->options->worksheet)
        path = from->paths.worksheet = NULL;
    if (path && !fs_exists(path))
        notify(from->action->notices, "%s is gone, so it gives no times", path);
    if (!path || !fs_exists(path))
        return true;
    Roster *worksheet = arena_alloc(from->action->arena, sizeof *worksheet);
    *out = worksheet;
    return worksheet_load(worksheet, from->action->arena, path, error);
}

// A column of groups may hold tutorial groups, whose members must not share one's work.
static void settle_groups(FromDownload *from, Owners owners, const Class *stored) {
    Roster *roster = &from->roster;
    bool shared = owners.by_team;
    VEC_EACH (member, &stored->members)
        shared = shared || member->team;
    if (!roster->doubtful_teams || shared)
        return;
    VEC_EACH (student, &roster->students)
        student->team = NULL;
    enrolment_notify_of_groups(from->action, roster);
}

static bool open_download(FromDownload *from, Owners *owners, const char *scratch, bool has_roster,
                          Error *error) {
    Arena *arena = from->action->arena;
    Download *download = &from->import.download;
    Strings *wanted = arena_alloc(arena, sizeof *wanted);
    VEC_EACH (file, &from->action->task->submit)
        *VEC_ADD(arena, wanted) = path_name(file->name);
    DownloadRequest request = {from->paths.path, scratch, wanted, &from->roster};
    if (!read_worksheet(&from->worksheet, from, error) ||
        !download_open(download, arena, &request, error))
        return false;
    if (!has_roster)
        owners_enrol(&from->roster, arena, download);
    *owners = owners_find(download, arena, &from->roster, from->worksheet);
    from->import.owners_are_sure = owners->by_canvas_id || !has_roster;
    return from_download_check_owners(from, *owners, error);
}

static void enrol(Class *class, Arena *arena, const FromDownload *from) {
    // A platform's hand-in is one task's, so a folder within a repository means nothing there.
    bool has_folders = from->import.download.layout == LAYOUT_FOLDERS && !from->stored_only;
    VEC_EACH (student, &from->roster.students)
        *VEC_ADD(arena, &class->members) = (Member){student->id,
                                                    student->name,
                                                    has_folders ? student->folder : "",
                                                    .repo = "",
                                                    .team = student->team,
                                                    .section = student->section,
                                                    .logins = student_logins(arena, student)};
}

static bool read_into(FromDownload *from, Class *class, const char *scratch, Error *error) {
    Arena *arena = from->action->arena;
    Import *import = &from->import;
    Class stored;
    Owners owners = {0};
    if (!read_downloaded(&import->downloaded, from->options->downloaded, from->action->course,
                         error) ||
        !records_class(&stored, arena, import->store, from->action->task->name, error) ||
        !read_roster(from, &class->roster_path, &stored, error) ||
        (!from->stored_only &&
         !open_download(from, &owners, scratch, class->roster_path[0], error)))
        return false;
    settle_groups(from, owners, &stored);
    enrol(class, arena, from);
    enrolment_notify_of_leavers(from->action, &stored, class);
    return enrolment_check_sections(from->action->task, class, error) &&
           from_download_read_standings(from, class, error) &&
           import_locate(class, arena, import, &stored, error) &&
           import_gather(&from->arrivals, arena, import, class, error) &&
           from_download_check_times(from, class, error);
}

bool from_download_read(FromDownload *from, Class *class, Error *error) {
    char *scratch;
    *class = (Class){.course_path = from->action->course->root};
    if (!from->stored_only && !fs_exists(from->paths.path)) {
        notify(from->action->notices, "%s is gone, so the work is graded as it was stored",
               from->paths.path);
        from->stored_only = true;
    }
    if (!fs_make_temporary(&scratch, from->action->arena,
                           from->action->runner.scratch[SCOPE_COURSE].path, "download-", error))
        return false;
    bool read = read_into(from, class, scratch, error);
    fs_remove_tree(scratch);
    return read;
}

// What lies inside the course moves with it.
static const char *portable(const char *path, const char *root) {
    return path && path_is_under(path, root) ? path + strlen(root) + 1 : path;
}

bool from_download_remember(const FromDownload *from, Error *error) {
    Store *store = from->import.store;
    const char *root = from->action->course->root;
    DownloadPaths paths = {portable(from->paths.path, root), portable(from->paths.worksheet, root)};
    return store_begin(store, error) &&
           downloads_remember(store, from->action->task->name, paths, error);
}
