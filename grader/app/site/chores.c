#include "app/site_chores.h"

#include "app/release/send.h"
#include "app/serve/chores.h"
#include "app/serve/review.h"
#include "app/site/state.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "pages/report_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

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

bool app_ask_for_chore(Visit *visit, const char *task, ChoreKind kind, Chore chore, Error *error) {
    Regrading now;
    if (!app_regrading(&now, visit, task, error) ||
        ((kind == CHORE_REGRADE || kind == CHORE_PUSH) && !visit_check_reason(chore.reason, error)))
        return false;
    if (kind == CHORE_REGRADE &&
        !(now.preview_is_current && string_equal(chore.stamp, now.preview.stamp)))
        return fail_input(error, PREVIEW_IS_OLD);
    chore.user = visit->person.id;
    return chores_ask(visit->shared->loaded.course, task, kind, &chore, error);
}

bool app_feedback(Feedback *out, Visit *visit, const char *task, Error *error) {
    const Course *course = visit->shared->loaded.course;
    GradedTask graded;
    if (!open_task(&graded, visit, task, error))
        return false;
    *out = (Feedback){.zip = chores_read(visit->arena, course, task, CHORE_ZIP),
                      .push = chores_read(visit->arena, course, task, CHORE_PUSH)};
    VEC_EACH (member, &graded.class.members)
        if (!out->branch && member->location[0] && graded.files_are_followed)
            out->branch = feedback_branch(visit->arena, graded.task);
    return true;
}

bool app_open_feedback_zip(int *fd, size_t *size, Visit *visit, const char *task, Error *error) {
    GradedTask graded;
    struct stat status;
    if (!open_task(&graded, visit, task, error))
        return false;
    *fd = open(chores_zip_path(visit->arena, graded.task->course, task), O_RDONLY | O_CLOEXEC);
    if (*fd < 0 || fstat(*fd, &status) != 0) {
        fd_dispose(fd);
        return fail_not_found(error, "no zip of this task's feedback has been made");
    }
    *size = (size_t)status.st_size;
    return true;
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
