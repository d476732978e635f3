#include "pages/shelf.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "html/html.h"
#include "pages/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEAL_START "<!-- pargrade report "
#define LARGEST_PAGE (256 * MIB)

typedef enum { FILE_ABSENT, FILE_OURS, FILE_OF_OTHER_TASK, FILE_FOREIGN } Ownership;

static const char *seal_of(const Shelf *shelf, const char *name) {
    return arena_format(shelf->arena, SEAL_START "%s %s -->\n",
                        html_file_stem(shelf->arena, shelf->task), name);
}

static Ownership inspect(Buf *content, const Shelf *shelf, const char *name) {
    SCOPED(error_dispose) Error ignored = {0};
    const char *path = path_join(shelf->arena, shelf->folder, name), *seal = seal_of(shelf, name);
    struct stat status;
    if (lstat(path, &status) != 0)
        return FILE_ABSENT;
    if (!S_ISREG(status.st_mode) || !fs_read(content, path, LARGEST_PAGE, &ignored))
        return FILE_FOREIGN;
    if (string_ends_with(buf_text(content), seal))
        return FILE_OURS;
    return strstr(buf_text(content), "\n" SEAL_START) &&
                   string_ends_with(buf_text(content),
                                    arena_format(shelf->arena, " %s -->\n", name))
               ? FILE_OF_OTHER_TASK
               : FILE_FOREIGN;
}

static bool check_replaceable(Buf *content, const Shelf *shelf, const char *name, Error *error) {
    Ownership ownership = inspect(content, shelf, name);
    if (ownership == FILE_OF_OTHER_TASK)
        return fail_input(error, "%s holds the report of another task; give %s a folder of its own",
                          shelf->folder, shelf->task);
    return ownership != FILE_FOREIGN ||
           fail_input(error,
                      "%s is in the way, and is not a page that `pargrade report` wrote there; "
                      "move it, or choose another folder",
                      path_join(shelf->arena, shelf->folder, name));
}

// It holds everybody's grades, so a new one is closed to others and kept out of git.
static bool make_folder(const Shelf *shelf, Error *error) {
    if (fs_is_folder(shelf->folder))
        return true;
    if (fs_exists(shelf->folder))
        return fail_input(error, "%s is a file; the report needs a folder", shelf->folder);
    return (fs_make_folders(path_folder(shelf->arena, shelf->folder), 0777, error) &&
            fs_make_folders(shelf->folder, 0770, error) &&
            fs_write(path_join(shelf->arena, shelf->folder, ".gitignore"), bytes_of("*\n"),
                     shelf->mode, error)) ||
           fail_input(error, "%s; choose another folder", error_text(error));
}

bool shelf_open(Shelf *out, Arena *arena, const char *folder, const char *task, Error *error) {
    SCOPED(buf_dispose) Buf index = {0};
    mode_t mask = umask(0);
    umask(mask);
    char *trimmed = arena_strdup(arena, folder);
    for (size_t end = strlen(trimmed); end > 1 && trimmed[end - 1] == '/'; end--)
        trimmed[end - 1] = '\0';
    *out = (Shelf){.arena = arena, .folder = trimmed, .task = task, .mode = 0666 & ~mask};
    return make_folder(out, error) && check_replaceable(&index, out, REPORT_INDEX, error);
}

void shelf_expect(Shelf *shelf, const char *name) {
    strings_add(shelf->arena, &shelf->written, name);
}

bool shelf_put(Shelf *shelf, const char *name, Buf *page, Error *error) {
    SCOPED(buf_dispose) Buf present = {0};
    if (!check_replaceable(&present, shelf, name, error))
        return false;
    buf_add_text(page, seal_of(shelf, name));
    shelf_expect(shelf, name);
    return bytes_equal(buf_bytes(&present), buf_bytes(page)) ||
           fs_write(path_join(shelf->arena, shelf->folder, name), buf_bytes(page), shelf->mode,
                    error);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool clear_one(const Shelf *shelf, const char *name, Error *error) {
    SCOPED(buf_dispose) Buf content = {0};
    if (!string_ends_with(name, ".html") ||
        bsearch(&name, shelf->written.items, shelf->written.count, sizeof name, compare_names) ||
        inspect(&content, shelf, name) != FILE_OURS)
        return true;
    const char *path = path_join(shelf->arena, shelf->folder, name);
    return unlink(path) == 0 || errno == ENOENT || fail_errno(error, "cannot remove %s", path);
}

static bool clear_below(const Shelf *shelf, const char *below, Error *error) {
    const char *folder = path_join(shelf->arena, shelf->folder, below);
    Strings names = {0};
    if (fs_is_folder(folder) && !fs_list(&names, shelf->arena, folder, error))
        return false;
    VEC_EACH (name, &names)
        if (!clear_one(shelf, path_join(shelf->arena, below, *name), error))
            return false;
    return true;
}

bool shelf_clear_the_rest(Shelf *shelf, Error *error) {
    strings_sort(&shelf->written);
    return clear_one(shelf, REPORT_LEADERBOARD, error) &&
           clear_below(shelf, REPORT_STUDENTS, error) && clear_below(shelf, REPORT_STAFF, error);
}
