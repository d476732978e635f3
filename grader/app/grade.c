#include "app/grade.h"

#include "app/class/enrolment.h"
#include "app/class/from_download.h"
#include "app/class/grading.h"
#include "app/class/setup.h"
#include "app/class/summary.h"
#include "collect/collect.h"
#include "collect/inbox.h"
#include "store/serving.h"

// Must not move.
typedef struct {
    Action *action;
    const GradeOptions *options;
    Store *store;
    Class class;
    FromDownload from;
    Plan *plan;
} Pass;

static bool read_given_roster(Pass *pass, Error *error) {
    const char *roster = pass->options->roster;
    return !roster || pass->class.roster_path ||
           enrolment_read(&pass->class, pass->action, action_find_path(pass->action, roster),
                          error);
}

static bool read_class(Pass *pass, Error *error) {
    const char *url;
    if (!serving_get(&url, pass->action->arena, pass->store, SERVING_URL, error))
        return false;
    pass->action->is_served = url;
    if (!from_download_choose(&pass->from, pass->action, pass->options, error))
        return false;
    if (pass->from.paths.path)
        return from_download_read(&pass->from, &pass->class, error);
    return read_given_roster(pass, error) &&
           enrolment_recall(&pass->class, pass->action, pass->store, pass->options->from != NULL,
                            error);
}

static bool prepare(Pass *out, Action *action, const GradeOptions *options, Error *error) {
    *out =
        (Pass){.action = action, .options = options, .store = &action->runner.stores[SCOPE_COURSE]};
    if (!action_open_task(action, options->task, OWN_COURSE, error))
        return false;
    // A bad roster leaves no state behind. But the state may say that it needs no repositories.
    bool is_first = !options->from && !action_has_state(action);
    return (!is_first || read_given_roster(out, error)) &&
           setup_take_turn(action, &options->run, error) && read_class(out, error) &&
           (out->from.stored_only || options->trust_clock ||
            setup_check_clock(out->store, action->course, error)) &&
           setup_plan(&out->plan, action, &out->class, out->from.paths.path, error);
}

static bool collect(Pass *pass, Error *error) {
    const FromDownload *from = &pass->from;
    SCOPED(activity_end) Activity activity = activity_begin(pass->action->notices, "collecting");
    Inbox inbox = {pass->store, pass->action->runner.scratch[SCOPE_COURSE].path, pass->action->task,
                   &pass->class};
    if (pass->class.pass && !inbox_unpack_all(&inbox, error))
        return false;
    if (from->stored_only)
        return true;
    return from->paths.path ? import_record(&from->import, &pass->class, from->arrivals, error)
                            : collect_class(&pass->action->runner, pass->action->task->name,
                                            &pass->class, &activity.sink, error);
}

static bool grade(Pass *pass, Changes *preview, Error *error) {
    SCOPED(activity_end) Activity activity = activity_begin(pass->action->notices, "grading");
    ClassWork work = {.executor = action_executor(pass->action, pass->options->executor),
                      .preview = preview};
    return class_grade(pass->plan, &pass->class, &work, &activity.sink, error);
}

bool app_grade(ClassSummary *out, Caller *caller, const GradeOptions *options, Error *error) {
    ACTION(action, caller);
    Pass pass;
    GradedTask graded;
    return prepare(&pass, &action, options, error) && from_download_remember(&pass.from, error) &&
           records_begin_pass(&pass.class, pass.store, action.task->name, action_actor(&action),
                              error) &&
           (!options->reason ||
            records_explain_pass(pass.store, pass.class.pass, options->reason, error)) &&
           collect(&pass, error) && grade(&pass, NULL, error) &&
           graded_task_of(&graded, action.arena, pass.store, action.task, &pass.class, NULL,
                          error) &&
           summary_make(out, &action, &graded, error);
}

bool app_preview_grades(Changes *out, Caller *caller, const GradeOptions *options, Error *error) {
    ACTION(action, caller);
    Pass pass;
    if (!prepare(&pass, &action, options, error))
        return false;
    *out = changes_start(action.arena, pass.class.members.count);
    return collect(&pass, error) && grade(&pass, out, error);
}
