#include "cli/from_download.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/class_setup.h"
#include "cli/download_remarks.h"
#include "cli/enrolment.h"
#include "course/dates.h"

const Option option_from = {
    "--from", NULL, "PATH",
    "a Canvas or Moodle download, or a folder of folders; it is remembered"};
const Option option_worksheet = {"--worksheet", NULL, "FILE",
                                 "Moodle's grading worksheet, for the times; it is remembered"};
const Option option_downloaded = {"--downloaded", NULL, "DATE",
                                  "when the download was made, for work that has no time"};

static bool take_path(const char **path, Call *call, const Course *course, const Option *option,
                      Error *error) {
    const char *given = call_value(call, option);
    if (!given) {
        *path = *path ? path_join(&call->arena, course->root, *path) : NULL;
        return true;
    }
    *path = given[0] ? path_resolve(&call->arena, find_given_path(call, course, given)) : NULL;
    return *path || fail_input(error, "%s %s: there is no such file or folder", option->name,
                               text_shown(&call->arena, given));
}

bool from_download_choose(FromDownload *from, Call *call, Store *store, const Task *task,
                          Error *error) {
    DownloadPaths *paths = &from->paths;
    const Course *course = task->course;
    const char *given = call_value(call, &option_from);
    bool dates = call_value(call, &option_worksheet) || call_value(call, &option_downloaded);
    if (from->stored_only && (given || dates))
        return fail_input(error, "--no-fetch reads no download; leave it out");
    if (!string_equal(given, "git") &&
        (!downloads_recall(paths, &call->arena, store, task->name, error) ||
         !take_path(&paths->path, call, course, &option_from, error) ||
         !take_path(&paths->worksheet, call, course, &option_worksheet, error)))
        return false;
    if (paths->path && path_is_under(course->root, paths->path))
        return fail_input(error, "%s holds the course itself; give the folder of the hand-ins",
                          paths->path);
    return paths->path || !dates ||
           fail_input(error, "--worksheet and --downloaded are about a download; add --from PATH");
}

static bool read_downloaded(int64_t *out, const Call *call, const Course *course, Error *error) {
    const char *text = call_value(call, &option_downloaded);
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
static bool read_roster(FromDownload *from, const char **path, Call *call, const Task *task,
                        const Class *stored, Error *error) {
    Arena *arena = &call->arena;
    const char *given = call_value(call, &option_roster);
    *path = given ? enrolment_path(arena, find_given_path(call, task->course, given))
                  : enrolment_remembered_path(arena, stored, task);
    if (!*path)
        *path = from->paths.worksheet ? from->paths.worksheet : "";
    if (given || fs_exists(*path))
        return enrolment_load(&from->roster, arena, task, *path, true, error);
    if (**path)
        remark("%s is gone, so the class is taken as it last read", *path);
    from->roster = roster_of_class(arena, stored);
    return true;
}

static bool read_worksheet(const Roster **out, FromDownload *from, Call *call, Error *error) {
    const char *path = from->paths.worksheet;
    *out = from->roster.is_worksheet ? &from->roster : NULL;
    // A worksheet that is given as the roster is newer than one that is remembered.
    if (*out && call_value(call, &option_roster) && !call_value(call, &option_worksheet))
        path = from->paths.worksheet = NULL;
    if (path && !fs_exists(path))
        remark("%s is gone, so it gives no times", path);
    if (!path || !fs_exists(path))
        return true;
    Roster *worksheet = arena_alloc(&call->arena, sizeof *worksheet);
    *out = worksheet;
    return worksheet_load(worksheet, &call->arena, path, error);
}

// A column of groups may hold tutorial groups, whose members must not share one's work.
static void settle_groups(Roster *roster, Owners owners, const Class *stored) {
    bool shared = owners.by_team;
    VEC_EACH (member, &stored->members)
        shared = shared || member->team;
    if (!roster->doubtful_teams || shared)
        return;
    VEC_EACH (student, &roster->students)
        student->team = NULL;
    enrolment_remark_on_groups(roster);
}

static bool open_download(FromDownload *from, Owners *owners, Call *call, const Task *task,
                          const char *scratch, bool has_roster, Error *error) {
    Arena *arena = &call->arena;
    Download *download = &from->import.download;
    const Roster *worksheet;
    Strings *wanted = arena_alloc(arena, sizeof *wanted);
    VEC_EACH (file, &task->submit)
        *VEC_ADD(arena, wanted) = path_name(file->name);
    DownloadRequest request = {from->paths.path, scratch, wanted, &from->roster};
    if (!read_worksheet(&worksheet, from, call, error) ||
        !download_open(download, arena, &request, error))
        return false;
    if (!has_roster)
        owners_enrol(&from->roster, arena, download);
    *owners = owners_find(download, arena, &from->roster, worksheet);
    from->import.owners_are_sure = owners->by_canvas_id || !has_roster;
    return remark_on_owners(from, *owners, error);
}

static void enrol(Class *class, Arena *arena, const FromDownload *from) {
    // A platform's hand-in is one task's, so a folder within a repository means nothing there.
    bool has_folders = from->import.download.layout == LAYOUT_FOLDERS && !from->stored_only;
    VEC_EACH (student, &from->roster.students)
        *VEC_ADD(arena, &class->members) =
            (Member){student->id, student->name, has_folders ? student->folder : "", .repo = "",
                     .team = student->team};
}

static bool read_into(FromDownload *from, Class *class, Call *call, const Task *task,
                      const char *scratch, Error *error) {
    Arena *arena = &call->arena;
    Import *import = &from->import;
    Class stored;
    Owners owners = {0};
    if (!read_downloaded(&import->downloaded, call, task->course, error) ||
        !records_class(&stored, arena, import->store, task->name, error) ||
        !read_roster(from, &class->roster_path, call, task, &stored, error) ||
        (!from->stored_only &&
         !open_download(from, &owners, call, task, scratch, class->roster_path[0], error)))
        return false;
    settle_groups(&from->roster, owners, &stored);
    enrol(class, arena, from);
    enrolment_remark_on_leavers(arena, &stored, class);
    return import_locate(class, arena, import, &stored, error) &&
           import_gather(&from->arrivals, arena, import, class, error) &&
           remark_on_times(from, class, error);
}

bool from_download_read(FromDownload *from, Class *class, Call *call, Runner *runner,
                        const Task *task, Error *error) {
    char *scratch;
    *class = (Class){.course_path = task->course->root};
    from->import =
        (Import){task->course, task->name, &runner->stores[SCOPE_COURSE], .roster = &from->roster};
    if (!from->stored_only && !fs_exists(from->paths.path)) {
        remark("%s is gone, so the work is graded as it was stored", from->paths.path);
        from->stored_only = true;
    }
    if (!fs_make_temporary(&scratch, &call->arena, runner->scratch[SCOPE_COURSE].path, "download-",
                           error))
        return false;
    bool read = read_into(from, class, call, task, scratch, error);
    fs_remove_tree(scratch);
    return read;
}

// What lies inside the course moves with it.
static const char *portable(const char *path, const char *root) {
    return path && path_is_under(path, root) ? path + strlen(root) + 1 : path;
}

bool from_download_remember(const FromDownload *from, Store *store, const Task *task,
                            Error *error) {
    const char *root = task->course->root;
    DownloadPaths paths = {portable(from->paths.path, root), portable(from->paths.worksheet, root)};
    return store_begin(store, error) && downloads_remember(store, task->name, paths, error);
}
