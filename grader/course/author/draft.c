#include "author/draft.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_NAME_BYTES = 100 };

const char *const TASK_PARTS[] = {"scaffolds", "testcases", "reference", NULL};

static bool is_fit_name(Arena *arena, const char *name) {
    for (const char *at = name; *at; at++)
        if (isascii(*at) && !isalnum(*at) && (at == name || !strchr("-_.", *at)))
            return false;
    return name[0] && strlen(name) <= MAX_NAME_BYTES && string_equal(text_shown(arena, name), name);
}

bool draft_start_task(Draft *out, Arena *arena, const Course *course, const char *name,
                      Error *error) {
    *out = (Draft){.arena = arena, .task = name};
    if (!is_fit_name(arena, name))
        return fail_input(error,
                          "\"%s\" cannot be a task's name; start with a letter or a digit, and go "
                          "on with those or - _ . for up to %d bytes, as in max-pooling",
                          text_shown(arena, name), MAX_NAME_BYTES);
    for (const char *const *part = TASK_PARTS; *part; part++) {
        const char *folder = path_join(arena, *part, name);
        struct stat status;
        if (lstat(path_join(arena, course->root, folder), &status) == 0)
            return fail_input(error, "%s exists already; choose another name, or move it away",
                              folder);
    }
    return true;
}

DraftFile *draft_put(Draft *draft, const char *part, const char *name, Bytes content) {
    Arena *arena = draft->arena;
    DraftFile file = {.name =
                          part ? arena_format(arena, "%s/%s/%s", part, draft->task, name) : name,
                      .content = {arena_copy(arena, content.data, content.size), content.size}};
    DraftFile *place = NULL;
    VEC_EACH (known, &draft->files)
        place = string_equal(known->name, file.name) ? known : place;
    place = place ? place : VEC_ADD(arena, &draft->files);
    *place = file;
    return place;
}

void draft_note(Draft *draft, const char *format, ...) {
    SCOPED(buf_dispose) Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    if (!strings_contain(&draft->notes, buf_text(&text)))
        strings_add(draft->arena, &draft->notes, buf_text(&text));
}

static bool make_folders(Strings *made, Arena *arena, const char *path, Error *error) {
    if (!path[0] || fs_is_folder(path))
        return true;
    if (!make_folders(made, arena, path_folder(arena, path), error))
        return false;
    if (mkdir(path, 0777) != 0)
        return fs_is_folder(path) || fail_errno(error, "cannot make the folder %s", path);
    strings_add(arena, made, path);
    return true;
}

static bool write_new(Strings *made, Arena *arena, const DraftFile *file, const char *root,
                      Error *error) {
    const char *path = path_join(arena, root, file->name);
    if (!make_folders(made, arena, path_folder(arena, path), error))
        return false;
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->executable ? 0777 : 0666);
    if (fd < 0)
        return fail_errno(error, "cannot write %s", path);
    strings_add(arena, made, path);
    bool written = fd_write_all(fd, file->content);
    return (close(fd) == 0 && written) || fail_errno(error, "cannot write %s", path);
}

// Such a file makes its folder count as a task or a course, so it comes last.
static bool is_keystone(const DraftFile *file) {
    return string_equal(path_name(file->name), "task.yaml") ||
           string_equal(file->name, "course.yaml");
}

static bool write_all(Strings *made, const Draft *draft, const char *root, Error *error) {
    for (int last = 0; last <= 1; last++)
        VEC_EACH (file, &draft->files)
            if (is_keystone(file) == last && !write_new(made, draft->arena, file, root, error))
                return false;
    return true;
}

bool draft_write(const Draft *draft, const char *root, Error *error) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    Strings made = {0};
    bool written = write_all(&made, draft, root, error);
    for (size_t i = made.count; !written && i-- > 0;)
        remove(made.items[i]);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return written;
}

bool staged_draft_open(StagedDraft *staged, const Draft *draft, const Course *course,
                       Error *error) {
    Arena *arena = draft->arena;
    char *folder;
    staged_draft_dispose(staged);
    if (!fs_make_temporary(&folder, arena, NULL, "pargrade-draft-", error))
        return false;
    staged->folder = folder;
    Course *stage = arena_copy(arena, course, sizeof *course);
    stage->root = path_resolve(arena, folder);
    stage->for_recording = true;
    stage->task_names = (Strings){0};
    strings_add(arena, &stage->task_names, draft->task);
    return draft_write(draft, folder, error) &&
           task_load(&staged->task, arena, stage, draft->task, error);
}

void staged_draft_dispose(StagedDraft *staged) {
    if (staged->folder)
        fs_remove_tree(staged->folder);
    *staged = (StagedDraft){0};
}
