#include "app/site_chores.h"

#include "app/class/deciding.h"
#include "app/serve/chores.h"
#include "app/serve/review.h"
#include "app/site/state.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "pages/report_folder.h"

static bool open_task(GradedTask *out, Visit *visit, const char *task, Error *error) {
    return visit_require(visit, AS_INSTRUCTOR, error) &&
           visit_task(out, &(const Member *){NULL}, visit, task, error);
}

bool app_regrading(Regrading *out, Visit *visit, const char *task, Error *error) {
    const Course *course = visit->shared->loaded.course;
    Arena *arena = visit->arena;
    GradedTask graded;
    if (!open_task(&graded, visit, task, error))
        return false;
    *out = (Regrading){.edit = review_waiting_edit(arena, visit->store, task, graded.class.pass),
                       .preview = chores_read(arena, course, task, CHORE_PREVIEW),
                       .regrade = chores_read(arena, course, task, CHORE_REGRADE)};
    out->preview_is_current =
        !out->preview.fault &&
        string_equal(out->preview.stamp, chores_files_stamp(arena, course, task));
    return true;
}

bool app_ask_for_chore(Visit *visit, const char *task, ChoreKind kind, const char *reason,
                       const char *stamp, Error *error) {
    Regrading now;
    if (!app_regrading(&now, visit, task, error) ||
        (kind == CHORE_REGRADE && !deciding_check_reason(reason, error)))
        return false;
    if (kind == CHORE_REGRADE &&
        !(now.preview_is_current && string_equal(stamp, now.preview.stamp)))
        return fail_input(error, PREVIEW_IS_OLD);
    Chore chore = {.user = visit->person.id, .reason = reason, .stamp = stamp};
    return chores_ask(visit->shared->loaded.course, task, kind, &chore, error);
}

bool app_similarity_part(Chore *out, Html *part, Visit *visit, const char *task, const char *path,
                         Error *error) {
    const Course *course = visit->shared->loaded.course;
    GradedTask graded;
    if (!open_task(&graded, visit, task, error))
        return false;
    *out = chores_read(visit->arena, course, task, CHORE_SIMILARITY);
    const char *file = path_join(visit->arena, chores_folder(visit->arena, course, task), path);
    if (path_stays_inside(path) && string_ends_with(path, ".html") && fs_is_file(file))
        return fs_read(&part->markup, file, 64 * MIB, error);
    return string_equal(path, REPORT_INDEX) ||
           fail_not_found(error, "the last comparison has no such pair");
}
