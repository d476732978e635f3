#include "cli/graded.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "class/class.h"
#include "judge/provenance.h"
#include "reports/export.h"
#include "source/packer.h"

typedef struct {
    Call *call;
    const Course *course;
    const char *top; // the one folder in the archive
    Store store;
    ScratchFolder scratch;
    Packer packer;
} Archiver;

static void archiver_dispose(Archiver *archiver) {
    packer_dispose(&archiver->packer);
    scratch_folder_dispose(&archiver->scratch);
    store_dispose(&archiver->store);
}

static bool add(Archiver *archiver, const char *name, const char *path, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    return packer_add_file(&archiver->packer, path_join(&arena, archiver->top, name), path, error);
}

// A file or a folder of the course, if it has one of that name.
static bool add_part(Archiver *archiver, const char *part, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *path = path_join(&arena, archiver->course->root, part);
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

static bool write_grades(FILE *out, Archiver *archiver, const GradedTask *graded,
                         const ExportFormat *format, Error *error) {
    export_begin(out, format, graded->task->name);
    VEC_EACH (member, &graded->class.members) {
        SCOPED(json_dispose) json_t *result = NULL;
        if (!class_result(&result, &archiver->store, graded->task, &graded->class, member, error))
            return false;
        provenance_remove_all(result);
        format->add(out, result, (size_t)(member - graded->class.members.items));
    }
    export_end(out, format);
    return true;
}

// For whoever opens the archive without pargrade.
static bool add_grades(Archiver *archiver, const GradedTask *graded, const ExportFormat *format,
                       Error *error) {
    Arena *arena = &archiver->call->arena;
    const char *path = path_join(arena, archiver->scratch.path, "grades");
    FILE *out = fopen(path, "we");
    if (!out)
        return fail_errno(error, "cannot write %s", path);
    bool written = write_grades(out, archiver, graded, format, error), whole = !ferror(out);
    if (fclose(out) != 0 || !whole)
        return fail_errno(error, "cannot write %s", path);
    return written &&
           add(archiver, arena_format(arena, "grades/%s.%s", graded->task->name, format->name),
               path, error);
}

// The database is copied first, so every snapshot that it names is there when the objects follow.
static bool add_state(Archiver *archiver, Error *error) {
    Arena *arena = &archiver->call->arena;
    const char *folder = runner_state_folder(arena, archiver->course);
    GradedTasks graded = {0};
    if (!fs_exists(folder))
        return true;
    if (!store_open(&archiver->store, arena, folder, STORE_DURABLE, error) ||
        !scratch_folder_open(&archiver->scratch, arena, folder, error))
        return false;
    const char *copy = path_join(arena, archiver->scratch.path, "state.db");
    if (!store_copy_database(&archiver->store, copy, error) ||
        !add(archiver, ".pargrade/state.db", copy, error) ||
        !add_part(archiver, ".pargrade/.gitignore", error) ||
        !add_part(archiver, ".pargrade/objects", error) ||
        !open_graded_tasks(&graded, &archiver->store, archiver->call, archiver->course,
                           &(Strings){0}, error))
        return false;
    VEC_EACH (one, &graded)
        if (!add_grades(archiver, one, &export_csv, error) ||
            !add_grades(archiver, one, &export_json, error))
            return false;
    return true;
}

static bool check_path(Archiver *archiver, const char *const *parts, const char *path,
                       Error *error) {
    Arena *arena = &archiver->call->arena;
    const char *shown = text_shown(arena, path);
    const char *folder = path_resolve(arena, path_join(arena, path_folder(arena, path), "."));
    if (!is_archive_name(path))
        return fail_input(error, "end \"%s\" in .tar.gz or .zip, to say which kind it is", shown);
    if (fs_exists(path))
        return fail_input(error, "%s exists; remove it or choose another name", shown);
    for (; folder && *parts; parts++)
        if (path_is_under(folder, path_join(arena, archiver->course->root, *parts)))
            return fail_input(error, "%s would be packed into itself; put it elsewhere", shown);
    return true;
}

static bool run(Status *status, Call *call, Error *error) {
    static const char *const parts[] = {"course.yaml", "README.md",  "scaffolds", "testcases",
                                        "reference",   "toolchains", NULL};
    SCOPED(archiver_dispose) Archiver archiver = {.call = call};
    const char *path = call->operands.items[0];
    if (!open_course(&archiver.course, call, false, error) ||
        !check_path(&archiver, parts, path, error) ||
        !packer_start(&archiver.packer, path, 0600, error))
        return false;
    archiver.top =
        path_name(archiver.course->root)[0] ? path_name(archiver.course->root) : "course";
    for (const char *const *part = parts; *part; part++)
        if (!add_part(&archiver, *part, error))
            return false;
    if (!add_state(&archiver, error) || !packer_finish(&archiver.packer, error))
        return false;
    printf("Wrote %s. It holds the solutions and every student's work; keep it private.\n"
           "Unpack it anywhere, and use it with `pargrade -C %s`.\n",
           text_shown(&call->arena, path), text_shown(&call->arena, archiver.top));
    *status = STATUS_DONE;
    return true;
}

const Command command_archive = {
    .name = "archive",
    .operands = "FILE",
    .least = 1,
    .most = 1,
    .summary = "pack the course, with its hand-ins and history, into one file",
    .description = "Writes a .tar.gz or .zip that opens as a course on any machine, without the\n"
                   "repositories or the rosters. It also holds each task's grades as CSV and JSON.",
    .examples = "pargrade archive ../fall-2026.tar.gz\n"
                "pargrade archive backup.zip",
    .options = (const Option *const[]){NULL},
    .run = run,
};
