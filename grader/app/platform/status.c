#include "app/site_platform.h"

#include "app/platform/outbox.h"
#include "app/platform/process.h"
#include "app/site/state.h"
#include "store/serving.h"

static const struct {
    const char *name, *text;
} standings[] = {
    [SCORE_ARRIVED] = {"arrived", "The platform has taken it."},
    [SCORE_UNRELEASED] = {"unreleased", "It is sent when the task is released."},
    [SCORE_NOT_DUE] = {"early", "There is no hand-in yet, and the student still has time."},
    [SCORE_WAITING] = {"waiting", "It is sent in its turn."},
    [SCORE_FAILED] = {"failed", "It is sent again until it arrives."},
    [SCORE_HELD] = {"held", "It is sent when the hold ends."},
    [SCORE_EXCUSED] = {"excused", "LTI cannot say so; enter it in the platform's gradebook."},
    [SCORE_MISSING] = {"missing", "There is no hand-in, and a zero could end an excusal in Canvas. "
                                  "Set the score here, or a default grade there."},
    [SCORE_KEPT_BACK] = {"kept", "There is no hand-in, so the platform's own grade stays. Set the "
                                 "score here to replace it."},
    [SCORE_OF_STRANGER] = {"unknown", "The platform has no student with this id."},
};

const char *score_standing_name(ScoreStanding standing) {
    return standings[standing].name;
}

const char *score_standing_text(ScoreStanding standing) {
    return standings[standing].text;
}

static bool add_column(ColumnStatus *out, Arena *arena, const GradedTask *graded,
                       const PlatformColumn *column, Error *error) {
    *out =
        (ColumnStatus){graded->task->name, column != NULL, .students = graded->class.members.count};
    for (size_t i = 0; column && i < out->students; i++) {
        SCOPED(arena_dispose) Arena scratch = {0};
        const Member *member = &graded->class.members.items[i];
        GradebookCell cell;
        if (!outbox_read_cell(&cell, &scratch, graded, column, member, error))
            return false;
        out->arrived += cell.standing == SCORE_ARRIVED;
        out->unreleased += cell.standing == SCORE_UNRELEASED;
        if (cell.standing > SCORE_UNRELEASED)
            *VEC_ADD(arena, &out->outstanding) = (OutstandingScore){
                member->id,
                member->name,
                cell.standing,
                cell.has_score,
                cell.last.state == DELIVERY_ARRIVED,
                cell.score.score,
                cell.last.score,
                cell.standing == SCORE_FAILED ? arena_strdup(arena, cell.last.trouble) : NULL};
    }
    return true;
}

static bool add_task(PlatformStatus *out, Arena *arena, const GradedTask *graded, Error *error) {
    size_t before = out->columns.count;
    PlatformColumns columns;
    if (!platform_columns(&columns, arena, graded->store, error))
        return false;
    VEC_EACH (column, &columns)
        if (string_equal(column->task, graded->task->name) &&
            !add_column(VEC_ADD(arena, &out->columns), arena, graded, column, error))
            return false;
    return out->columns.count > before ||
           add_column(VEC_ADD(arena, &out->columns), arena, graded, NULL, error);
}

static bool add_people(PlatformStatus *out, Arena *arena, Store *store, Error *error) {
    PlatformAccounts accounts;
    if (!platform_accounts(&accounts, arena, store, error))
        return false;
    VEC_EACH (account, &accounts) {
        const Person *person = &account->person;
        out->students += person->role == AS_STUDENT;
        out->staff += person_is_staff(person);
        if (person->role == AS_STUDENT && !account->is_in_class)
            *VEC_ADD(arena, &out->unmatched) =
                arena_format(arena, "%s (%s)", person->name, person->id);
    }
    return true;
}

static bool read_status(PlatformStatus *out, Arena *arena, Store *store, const CourseFiles *loaded,
                        bool is_followed, Error *error) {
    const LtiSettings *settings = loaded->course->lti;
    if (!settings)
        return fail_not_found(error, NO_PLATFORM);
    *out = (PlatformStatus){settings->name, arena_strdup(arena, settings->course),
                            .sends_scores = settings->scores != SEND_NEVER};
    if (!platform_is_linked(&out->has_launched, store, settings, error))
        return false;
    if (!out->has_launched)
        return true;
    for (size_t i = 0; out->sends_scores && i < loaded->tasks.count; i++) {
        GradedTask graded;
        if (!graded_task_read(&graded, arena, store, loaded->tasks.items[i].task, error))
            return false;
        graded.files_are_followed = is_followed;
        if (!add_task(out, arena, &graded, error))
            return false;
    }
    return serving_get(&out->trouble, arena, store, SERVING_PLATFORM_TROUBLE, error) &&
           add_people(out, arena, store, error);
}

static bool retry(Store *store, Error *error) {
    return platform_hasten(store, error) && platform_ask_for_lists(store, error);
}

bool site_platform_status(PlatformStatus *out, Visit *visit, Error *error) {
    if (!visit_require(visit, AS_ASSISTANT, error) ||
        !read_status(out, visit->arena, visit->store, &visit->shared->loaded, true, error))
        return false;
    VEC_EACH (column, &out->columns)
        if (visit_hides_names(visit, column->task))
            column->outstanding.count = 0;
    return true;
}

bool site_platform_retry(Visit *visit, Error *error) {
    return visit_require(visit, AS_ASSISTANT, error) &&
           (visit->shared->loaded.course->lti || fail_not_found(error, NO_PLATFORM)) &&
           retry(visit->store, error);
}

bool app_platform_status(PlatformStatus *out, Caller *caller, bool retries, Error *error) {
    ACTION(action, caller);
    CourseFiles loaded;
    if (!course_files_load(&loaded, caller->course, NULL, error))
        return false;
    arena_take_over(action.arena, &loaded.arena);
    action.course = loaded.course;
    if (!loaded.course->lti)
        return fail_input(error, NO_PLATFORM);
    return action_open_store(&action, error) && (!retries || retry(&action.store, error)) &&
           read_status(out, action.arena, &action.store, &loaded, false, error);
}
