#include "app/site_staff.h"

#include "app/class/summary.h"
#include "app/report/report.h"
#include "app/site/state.h"
#include "store/serving.h"

bool app_dashboard(Dashboard *out, Visit *visit, Error *error) {
    const CourseFiles *loaded = &visit->shared->loaded;
    Caller caller = {.arena = visit->arena};
    ACTION(action, &caller);
    *out = (Dashboard){.course = loaded->course};
    if (!visit_require(visit, AS_ASSISTANT, error) ||
        !serving_get(&out->fault, visit->arena, visit->store, SERVING_FAULT, error) ||
        !serving_get(&out->cluster_trouble, visit->arena, visit->store, SERVING_CLUSTER, error) ||
        !site_read_queue(&out->queue, visit, error))
        return false;
    VEC_EACH (entry, &loaded->tasks) {
        GradedTask graded;
        if (!graded_task_read(&graded, visit->arena, visit->store, entry->task, error))
            return false;
        graded.files_are_followed = !out->fault;
        if (graded.class.pass &&
            !summary_make(VEC_ADD(visit->arena, &out->classes), &action, &graded, error))
            return false;
    }
    return true;
}

bool app_report_page(Buf *out, Visit *visit, const char *task, const char *path, Error *error) {
    GradedTask graded;
    const Member *member;
    return visit_require(visit, AS_ASSISTANT, error) &&
           visit_task(&graded, &member, visit, task, error) &&
           report_render_page(out, &graded, path, error);
}
