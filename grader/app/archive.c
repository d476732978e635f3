#include "app/export.h"

#include "app/class/graded.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "source/packer.h"

typedef struct {
    Action *action;
    const char *top; // the one folder in the archive

    Packer packer;
} Archiver;

static void archiver_dispose(Archiver *archiver) {
    packer_dispose(&archiver->packer);
}

static bool add(Archiver *archiver, const char *name, const char *path, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    return packer_add_file(&archiver->packer, path_join(&arena, archiver->top, name), path, error);
}

// A file or a folder of the course, if it has one of that name.
static bool add_part(Archiver *archiver, const char *part, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *path = path_join(&arena, archiver->action->course->root, part);
    Strings names = {0};
    if (!fs_is_folder(path))
        return !fs_is_file(path) || add(archiver, part, path, error);
    if (!fs_list_tree(&names, &arena, path, error))
        return false;
    VEC_EACH (name, &names)
        if (!add(archiver, path_join(&arena, part, *name), path_join(&arena, path, *name), error))
            return false;
    return true;
}

static bool write_grades(FILE *out, const GradedTask *graded, const ExportFormat *format,
                         Error *error) {
    export_begin(out, format, graded->task->name);
    VEC_EACH (member, &graded->class.members) {
        SCOPED(arena_dispose) Arena arena = {0};
        Grade grade;
        if (!graded_grade(&grade, &arena, graded, member, error))
            return false;
        format->add(out, &grade, (size_t)(member - graded->class.members.items));
    }
    export_end(out, format);
    return true;
}

// For whoever opens the archive without pargrade.
static bool add_grades(Archiver *archiver, const GradedTask *graded, const ExportFormat *format,
                       Error *error) {
    Arena *arena = archiver->action->arena;
    const char *path = path_join(arena, archiver->action->scratch.path, "grades");
    FILE *out = fopen(path, "we");
    if (!out)
        return fail_errno(error, "cannot write %s", path);
    bool written = write_grades(out, graded, format, error), whole = !ferror(out);
    if (fclose(out) != 0 || !whole)
        return fail_errno(error, "cannot write %s", path);
    return written &&
           add(archiver, arena_format(arena, "grades/%s.%s", graded->task->name, format->name),
               path, error);
}

// The database is copied first, so every snapshot that it names is there when the objects follow.
static bool add_state(Archiver *archiver, Error *error) {
    Arena *arena = archiver->action->arena;
    Action *action = archiver->action;
    GradedTasks graded = {0};
    if (!action_has_state(action))
        return true;
    if (!action_open_store(action, error) || !action_open_scratch(action, error))
        return false;
    const char *copy = path_join(arena, archiver->action->scratch.path, "state.db");
    if (!store_copy_database(&action->store, copy, error) ||
        !add(archiver, ".pargrade/state.db", copy, error) ||
        !add_part(archiver, ".pargrade/.gitignore", error) ||
        !add_part(archiver, ".pargrade/objects", error) ||
        !graded_tasks_open(&graded, action, &(Strings){0}, error))
        return false;
    VEC_EACH (one, &graded)
        if (!add_grades(archiver, one, &export_csv, error) ||
            !add_grades(archiver, one, &export_json, error))
            return false;
    return true;
}

static bool check_path(Archiver *archiver, const char *const *parts, const char *path,
                       Error *error) {
    Arena *arena = archiver->action->arena;
    const char *shown = text_shown(arena, path);
    const char *folder = path_resolve(arena, path_join(arena, path_folder(arena, path), "."));
    if (!is_archive_name(path))
        return fail_input(error, "end \"%s\" in .tar.gz or .zip, to say which kind it is", shown);
    if (fs_exists(path))
        return fail_input(error, "%s exists; remove it or choose another name", shown);
    for (; folder && *parts; parts++)
        if (path_is_under(folder, path_join(arena, archiver->action->course->root, *parts)))
            return fail_input(error, "%s would be packed into itself; put it elsewhere", shown);
    return true;
}

bool app_archive(const char **top, Caller *caller, const char *path, Error *error) {
    static const char *const parts[] = {"course.yaml", "README.md",  "scaffolds", "testcases",
                                        "reference",   "toolchains", NULL};
    ACTION(action, caller);
    SCOPED(archiver_dispose) Archiver archiver = {.action = &action};
    if (!action_open_course(&action, OWN_COURSE, error) ||
        !check_path(&archiver, parts, path, error) ||
        !packer_start(&archiver.packer, path, 0600, error))
        return false;
    *top = archiver.top =
        path_name(action.course->root)[0] ? path_name(action.course->root) : "course";
    for (const char *const *part = parts; *part; part++)
        if (!add_part(&archiver, *part, error))
            return false;
    return add_state(&archiver, error) && packer_finish(&archiver.packer, error);
}
