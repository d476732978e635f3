#include "pages/report_folder.h"

#include "base/closing.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "html/html.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEAL_START "<!-- pargrade report "
#define LARGEST_PAGE (256 * MIB)

typedef enum { FILE_ABSENT, FILE_OURS, FILE_OF_OTHER_TASK, FILE_FOREIGN } Ownership;

static const char *seal_of(const ReportFolder *report_folder, const char *name) {
    return arena_format(report_folder->arena, SEAL_START "%s %s -->\n",
                        html_file_stem(report_folder->arena, report_folder->task), name);
}

static Ownership inspect(Buf *content, const ReportFolder *report_folder, const char *name) {
    SCOPED(error_dispose) Error ignored = {0};
    const char *path = path_join(report_folder->arena, report_folder->folder, name),
               *seal = seal_of(report_folder, name);
    struct stat status;
    if (lstat(path, &status) != 0)
        return FILE_ABSENT;
    if (!S_ISREG(status.st_mode) || !fs_read(content, path, LARGEST_PAGE, &ignored))
        return FILE_FOREIGN;
    if (string_ends_with(buf_text(content), seal))
        return FILE_OURS;
    return strstr(buf_text(content), "\n" SEAL_START) &&
                   string_ends_with(buf_text(content),
                                    arena_format(report_folder->arena, " %s -->\n", name))
               ? FILE_OF_OTHER_TASK
               : FILE_FOREIGN;
}

static bool check_replaceable(Buf *content, const ReportFolder *report_folder, const char *name,
                              Error *error) {
    Ownership ownership = inspect(content, report_folder, name);
    if (ownership == FILE_OF_OTHER_TASK)
        return fail_input(error, "%s holds the report of another task; give %s a folder of its own",
                          report_folder->folder, report_folder->task);
    return ownership != FILE_FOREIGN ||
           fail_input(error,
                      "%s is in the way, and is not a page that `pargrade report` wrote there; "
                      "move it, or choose another folder",
                      path_join(report_folder->arena, report_folder->folder, name));
}

// It holds everybody's grades, so a new one is closed to others and kept out of git.
static bool make_folder(const ReportFolder *report_folder, Error *error) {
    if (fs_is_folder(report_folder->folder))
        return true;
    if (fs_exists(report_folder->folder))
        return fail_input(error, "%s is a file; the report needs a folder", report_folder->folder);
    return (make_closed_folder(report_folder->folder, error) &&
            fs_write(path_join(report_folder->arena, report_folder->folder, ".gitignore"),
                     bytes_of("*\n"), report_folder->mode, error)) ||
           fail_input(error, "%s; choose another folder", error_text(error));
}

bool report_folder_open(ReportFolder *out, Arena *arena, const char *folder, const char *task,
                        Error *error) {
    SCOPED(buf_dispose) Buf index = {0};
    mode_t mask = umask(0);
    umask(mask);
    char *trimmed = arena_strdup(arena, folder);
    for (size_t end = strlen(trimmed); end > 1 && trimmed[end - 1] == '/'; end--)
        trimmed[end - 1] = '\0';
    *out = (ReportFolder){.arena = arena, .folder = trimmed, .task = task, .mode = 0666 & ~mask};
    return make_folder(out, error) && check_replaceable(&index, out, REPORT_INDEX, error);
}

void report_folder_expect(ReportFolder *report_folder, const char *name) {
    strings_add(report_folder->arena, &report_folder->written, name);
}

bool report_folder_put(ReportFolder *report_folder, const char *name, Buf *page, Error *error) {
    SCOPED(buf_dispose) Buf present = {0};
    if (!check_replaceable(&present, report_folder, name, error))
        return false;
    buf_add_text(page, seal_of(report_folder, name));
    report_folder_expect(report_folder, name);
    const char *path = path_join(report_folder->arena, report_folder->folder, name);
    bool is_public = string_equal(name, REPORT_LEADERBOARD), is_on_top = !strchr(name, '/');
    // The report's folder may be an open one. A student's page keeps a mode fit for handing out.
    const char *guard = is_on_top ? path : path_folder(report_folder->arena, path);
    mode_t mode = is_on_top && !is_public ? report_folder->mode & 0770 : report_folder->mode;
    if ((!is_on_top && !make_closed_folder(guard, error)) ||
        (!bytes_equal(buf_bytes(&present), buf_bytes(page)) &&
         !fs_write(path, buf_bytes(page), mode, error)))
        return false;
    if (!is_public)
        close_to_others(guard);
    return true;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool clear_one(const ReportFolder *report_folder, const char *name, Error *error) {
    SCOPED(buf_dispose) Buf content = {0};
    if (!string_ends_with(name, ".html") ||
        bsearch(&name, report_folder->written.items, report_folder->written.count, sizeof name,
                compare_names) ||
        inspect(&content, report_folder, name) != FILE_OURS)
        return true;
    const char *path = path_join(report_folder->arena, report_folder->folder, name);
    return unlink(path) == 0 || errno == ENOENT || fail_errno(error, "cannot remove %s", path);
}

static bool clear_below(const ReportFolder *report_folder, const char *below, Error *error) {
    const char *folder = path_join(report_folder->arena, report_folder->folder, below);
    Strings names = {0};
    if (fs_is_folder(folder) && !fs_list(&names, report_folder->arena, folder, error))
        return false;
    VEC_EACH (name, &names)
        if (!clear_one(report_folder, path_join(report_folder->arena, below, *name), error))
            return false;
    return true;
}

bool report_folder_clear_the_rest(ReportFolder *report_folder, Error *error) {
    strings_sort(&report_folder->written);
    return clear_one(report_folder, REPORT_LEADERBOARD, error) &&
           clear_below(report_folder, REPORT_STUDENTS, error) &&
           clear_below(report_folder, REPORT_STAFF, error);
}
